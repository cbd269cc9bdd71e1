// Other ways to read the same storage: reshaped, permuted, sliced or as another dtype.
#pragma once

#include "core/view.h"

// `shape` has as many elements as the view. Fails, and leaves the view as it was, if no strides
// can express that shape.
bool view_try_reshape(View *view, const Shape *shape);

// The same, except that it falls back on a copy. The view must hold its own reference.
Status view_reshape(View *view, const Shape *shape);

static inline Status view_flatten(View *view) {
    return view_reshape(view, &(Shape){1, {view_count(view)}});
}

// `shape` with its axes [first, end) as one axis, which has size 1 if there are none.
Shape shape_merged(const Shape *shape, int first, int end);

// New axis k is old axis order[k].
void view_permute(View *view, const int order[]);
void view_move_axis(View *view, int from, int to);
void view_swap_axes(View *view, int a, int b);

// Keeps `count` positions of an axis, which must all exist.
void view_slice(View *view, int axis, int64_t start, int64_t count, int64_t step);

// Keeps one position of an axis, and drops the axis.
void view_select(View *view, int axis, int64_t position);

// Reads the same bytes as `dtype`. If its size differs, the last axis grows or shrinks to match;
// this fails, and leaves the view as it was, if that axis has gaps or does not divide evenly.
bool view_try_reinterpret(View *view, DType dtype);
