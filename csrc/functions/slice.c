#include "functions/slice.h"

#include "core/rearrange.h"

#include <inttypes.h>

// Going backwards, the bounds run from the last position to the one before the first.
static int64_t clamp_bound(int64_t bound, int64_t size, bool backwards) {
    return bound < 0 ? larger(bound + size, -backwards) : smaller(bound, size - backwards);
}

void slice_axis(View *x, int axis, int64_t start, int64_t stop, int64_t step) {
    start = clamp_bound(start, x->shape.sizes[axis], step < 0);
    stop = clamp_bound(stop, x->shape.sizes[axis], step < 0);
    int64_t span = step < 0 ? start - stop : stop - start;
    view_slice(x, axis, start, span > 0 ? (span - 1) / magnitude(step) + 1 : 0, step);
}

Status slice_axes(View *x, const Shape *axes, const Shape *starts, const Shape *stops,
                  const Shape *steps) {
    int count = axes->rank;
    if (starts->rank != count || stops->rank != count || (steps && steps->rank != count))
        return fail(VALUE_ERROR, "each list needs one entry for each of the axes %s",
                    shape_text(axes).text);
    for (int i = 0; i < count; i++) {
        int axis;
        int64_t step = steps ? larger(steps->sizes[i], -INT64_MAX) : 1;
        TRY(normalize_axis(axes->sizes[i], x->shape.rank, &axis));
        if (step == 0) return fail(VALUE_ERROR, "strides %s hold a 0", shape_text(steps).text);
        slice_axis(x, axis, starts->sizes[i], stops->sizes[i], step);
    }
    return OK;
}

static Status normalize_position(int64_t *position, int64_t size) {
    if (*position < -size || *position >= size)
        return fail(INDEX_ERROR, "position %" PRId64 " is out of range for size %" PRId64,
                    *position, size);
    if (*position < 0) *position += size;
    return OK;
}

Status select_element(View *x, Shape *positions) {
    if (positions->rank == 1) {
        int64_t flat = positions->sizes[0];
        TRY(normalize_position(&flat, view_count(x)));
        positions->rank = x->shape.rank;
        for (int axis = positions->rank - 1; axis >= 0; axis--) {
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no rank passes MAX_RANK
            int64_t size = x->shape.sizes[axis];
            positions->sizes[axis] = flat % size;
            flat /= size;
        }
    }
    if (positions->rank != x->shape.rank)
        return fail(VALUE_ERROR, "%d positions do not fit shape %s", positions->rank,
                    shape_text(&x->shape).text);
    for (int axis = 0; axis < positions->rank; axis++) {
        TRY(normalize_position(&positions->sizes[axis], x->shape.sizes[axis]));
        x->offset += positions->sizes[axis] * x->strides[axis] * dtype_size(x->dtype);
    }
    x->shape.rank = 0;
    return OK;
}
