// Normalisations of rows. All views are contiguous, on the host, and float32 or float64 alike.
#pragma once

#include "core/view.h"

// The softmax, or its logarithm, of each run of `width` elements.
Status softmax_rows(View *result, const View *x, int64_t width, bool logarithm);

// Gives each run of `width` elements mean 0 and variance 1, then multiplies by `weight` and adds
// `bias`. Each of those has `width` elements, or no storage.
Status standardize_rows(View *result, const View *x, int64_t width, const View *weight,
                        const View *bias, double epsilon);
