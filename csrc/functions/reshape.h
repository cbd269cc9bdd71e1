// The elements of x in the same order, read in another shape or as another dtype. Each changes a
// view that holds its own reference, and copies only if the layout leaves no choice.
#pragma once

#include "core/view.h"

// In `asked`, a size of -1 is inferred, and one of 0 copies that of x.
Status reshape(View *x, const Shape *asked);

// These two never copy.
Status view_as_shape(View *x, const Shape *asked);
Status view_as_dtype(View *x, DType dtype);

Status flatten(View *x, int64_t start_axis, int64_t stop_axis);
Status unflatten(View *x, int64_t axis, const Shape *asked);

// Drops those of the axes that have size 1.
void squeeze(View *x, AxisSet axes);

// Inserts an axis of size 1 at each position in turn.
Status unsqueeze(View *x, const Shape *positions);

Status as_real(View *x);
Status as_complex(View *x);
