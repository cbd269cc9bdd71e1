// Shapes, axes and the broadcasting rule.
#pragma once

#include "base/status.h"

enum { MAX_RANK = 9 };

typedef struct {
    int rank;
    int64_t sizes[MAX_RANK];
} Shape;

// For a shape that passed shape_check, as the shape of every view has.
static inline int64_t shape_count(const Shape *shape) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++) count *= shape->sizes[axis];
    return count;
}

// As broadcasting sees it: distance 1 is the last axis, and those before the first have size 1.
static inline int64_t size_from_end(const Shape *shape, int distance) {
    return distance <= shape->rank ? shape->sizes[shape->rank - distance] : 1;
}

static inline bool shapes_equal(const Shape *a, const Shape *b) {
    if (a->rank != b->rank) return false;
    for (int axis = 0; axis < a->rank; axis++)
        if (a->sizes[axis] != b->sizes[axis]) return false;
    return true;
}

// Refuses negative sizes, and shapes whose size in bytes would overflow for any dtype.
Status shape_check(const Shape *shape);

// Adds a last axis, unless the shape is at MAX_RANK.
Status shape_append(Shape *shape, int64_t size);

// Widens `shape` so that `other` broadcasts to it.
Status shape_broadcast(Shape *shape, const Shape *other);

// Bit k stands for axis k.
typedef unsigned AxisSet;

static inline AxisSet all_axes(int rank) { return (1U << rank) - 1; }
// NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): no rank passes MAX_RANK
static inline bool has_axis(AxisSet axes, int axis) { return axes >> axis & 1; }

// Maps an axis in [-rank, rank) to [0, rank).
Status normalize_axis(int64_t axis, int rank, int *normalized);

// The same for a list of distinct axes. As in Paddle, a 0-d tensor has an axis 0 or -1 to name, and
// nothing happens along it.
Status normalize_axes(const Shape *given, int rank, AxisSet *axes);

// "[2, 3]", for messages: fail(VALUE_ERROR, "shape %s ...", shape_text(&shape).text).
typedef struct {
    char text[MAX_RANK * 22 + 3];
} ShapeText;
ShapeText shape_text(const Shape *shape);
