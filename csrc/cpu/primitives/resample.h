// Pooling and interpolation are one operation: each output is the maximum or a weighted sum of a
// window of rows and a window of columns. The caller's tables say which windows and weights.
#pragma once

#include "core/view.h"

// For one axis with n outputs. Both views are contiguous and on the host.
typedef struct {
    View windows; // int64 [n, 2]: start and length
    View weights; // [n, at least the longest length] in the data's dtype; no storage for maximum
} AxisTable;

// Resamples the last two axes of `x`, which is contiguous, on the host, and float32 or float64.
Status resample_planes(View *result, const View *x, const AxisTable *rows,
                       const AxisTable *columns);
