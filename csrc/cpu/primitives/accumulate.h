// Totals that are built up one element at a time, in order: running totals and scattered ones.
#pragma once

#include "core/view.h"
#include "kernels/reduce/reduce_loops.h"

// The running sum or product along an axis, contiguous and in the dtype that it was computed in.
Status scan_axis(const View *x, int axis, Reduction reduction, View *totals);

// Combines each row of `values` in turn into the row of `totals` that `positions` names. Both are
// contiguous matrices of one width, in a dtype that is its own total_dtype.
Status combine_rows(const View *totals, const View *positions, const View *values,
                    Reduction reduction);
