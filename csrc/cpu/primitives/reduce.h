// Reductions on the host. A result depends on the elements and their logical order alone: not on
// their layout, the instruction set or the number of threads.
#pragma once

#include "core/view.h"
#include "kernels/reduce/reduce_loops.h"

Status check_reducible(DType dtype, Reduction reduction);

// How many elements go into each total.
int64_t reduced_count(const Shape *shape, AxisSet axes);

// The results are contiguous and lack the reduced axes. Totals keep the dtype that they were
// computed in, which may be wider than that of x.
Status reduce_axes(const View *x, AxisSet axes, Reduction reduction, View *totals);

// The int64 position of the first max or min, counted in row-major order over `axes`.
Status search_axes(const View *x, AxisSet axes, Reduction reduction, View *positions);
