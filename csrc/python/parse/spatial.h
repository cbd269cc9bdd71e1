// The arguments that functions over one to three spatial axes share.
#pragma once

#include "python/cpython/api.h"

#include "functions/convolution.h"

// A `data_format` such as "NCHW" or "NHWC".
Status parse_layout(PyObject *object, int axes, bool *channels_last);

// One integer for each axis, from either that or a single one. Each is from `lowest` to INT32_MAX.
Status parse_per_axis(PyObject *object, const char *name, int axes, int64_t lowest,
                      int64_t values[]);

// "SAME", "VALID", one amount, one or two for each spatial axis, or a pair for every axis of x.
Status parse_padding(PyObject *object, int axes, bool channels_last, Padding *padding);
