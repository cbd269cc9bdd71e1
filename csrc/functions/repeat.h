// Copies that repeat or reverse the elements of x. As in Paddle, none of these is a view. Each
// replaces a view that holds its own reference.
#pragma once

#include "core/view.h"

// In `asked`, a size of -1 keeps that of x.
Status expand(View *x, const Shape *asked);

Status flip(View *x, AxisSet axes);

// Repeats the whole of x along each of its last axes.
Status tile(View *x, const Shape *times);

// Repeats each position along an axis: equally often, or as often as its entry in `times` says.
Status repeat_evenly(View *x, int axis, int64_t times);
Status repeat_each(View *x, int axis, const View *times);
