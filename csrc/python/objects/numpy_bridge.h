// Views and NumPy arrays over the same memory.
#pragma once

#include "python/cpython/api.h"

#include "core/view.h"

// The dtype whose elements these are, whatever their byte order; ml_dtypes' types included.
bool dtype_from_descr(PyArray_Descr *descr, DType *dtype);

// An array over a host view's memory, which it keeps alive. bfloat16 comes as uint16 and float8
// as uint8 if `raw`; otherwise they come as ml_dtypes' types, or fail naming that extra.
Status array_over_view(const View *view, bool raw, PyObject **array);

// A view of an array's elements, read as `dtype`, which has their size. The array is copied only
// if its byte order, alignment or strides leave no choice.
Status view_over_array(PyArrayObject *array, DType dtype, View *view);
