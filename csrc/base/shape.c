#include "base/shape.h"

#include "base/dtype.h"

#include <inttypes.h>
#include <stdio.h>

Status shape_check(const Shape *shape) {
    int64_t bytes = MAX_ITEM_SIZE;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t size = shape->sizes[axis];
        if (size < 0)
            return fail(VALUE_ERROR, "shape %s has a negative size", shape_text(shape).text);
        // An empty axis counts as 1, because the strides of the others must fit all the same.
        if (__builtin_mul_overflow(bytes, larger(size, 1), &bytes))
            return fail(VALUE_ERROR, "shape %s is too large", shape_text(shape).text);
    }
    return OK;
}

Status shape_append(Shape *shape, int64_t size) {
    if (shape->rank == MAX_RANK)
        return fail(VALUE_ERROR, "a tensor has at most %d dimensions, and shape %s needs more",
                    MAX_RANK, shape_text(shape).text);
    shape->sizes[shape->rank++] = size;
    return OK;
}

Status shape_broadcast(Shape *shape, const Shape *other) {
    int rank = (int)larger(shape->rank, other->rank);
    for (int distance = 1; distance <= rank; distance++) {
        int64_t a = size_from_end(shape, distance), b = size_from_end(other, distance);
        if (a != b && a != 1 && b != 1)
            return fail(VALUE_ERROR, "shapes %s and %s do not broadcast together",
                        shape_text(shape).text, shape_text(other).text);
    }
    // From the end, so that no size is overwritten before it is read.
    for (int distance = 1; distance <= rank; distance++) {
        int64_t size = size_from_end(shape, distance);
        shape->sizes[rank - distance] = size == 1 ? size_from_end(other, distance) : size;
    }
    shape->rank = rank;
    return OK;
}

Status normalize_axis(int64_t axis, int rank, int *normalized) {
    if (axis < -rank || axis >= rank)
        return fail(AXIS_ERROR, "axis %" PRId64 " is out of range for a tensor of rank %d", axis,
                    rank);
    *normalized = (int)(axis < 0 ? axis + rank : axis);
    return OK;
}

Status normalize_axes(const Shape *given, int rank, AxisSet *axes) {
    *axes = 0;
    for (int i = 0; i < given->rank; i++) {
        int axis;
        if (rank == 0 && (given->sizes[i] == 0 || given->sizes[i] == -1)) continue;
        TRY(normalize_axis(given->sizes[i], rank, &axis));
        if (has_axis(*axes, axis))
            return fail(VALUE_ERROR, "axes %s name axis %d twice", shape_text(given).text, axis);
        *axes |= 1U << axis;
    }
    return OK;
}

ShapeText shape_text(const Shape *shape) {
    ShapeText result = {"["};
    size_t length = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%" PRId64,
                                   axis ? ", " : "", shape->sizes[axis]);
    result.text[length] = ']';
    return result;
}
