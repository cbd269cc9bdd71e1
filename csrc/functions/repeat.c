#include "functions/repeat.h"

#include "core/copy.h"
#include "core/gather.h"
#include "core/rearrange.h"

#include <inttypes.h>

Status expand(View *x, const Shape *asked) {
    Shape shape = *asked;
    for (int old = x->shape.rank - 1, axis = shape.rank - 1; old >= 0 && axis >= 0; old--, axis--)
        if (shape.sizes[axis] == -1) shape.sizes[axis] = x->shape.sizes[old];
    TRY(view_broadcast(x, &shape));
    return view_replace_with_copy(x);
}

Status flip(View *x, AxisSet axes) {
    for (int axis = 0; axis < x->shape.rank; axis++)
        if (has_axis(axes, axis))
            view_slice(x, axis, x->shape.sizes[axis] - 1, x->shape.sizes[axis], -1);
    return view_replace_with_copy(x);
}

static Status grow_axis(Shape *shape, int axis, int64_t times) {
    int64_t size;
    if (times < 0) return fail(VALUE_ERROR, "cannot repeat %" PRId64 " times", times);
    if (__builtin_mul_overflow(shape->sizes[axis], times, &size))
        return fail(VALUE_ERROR, "%" PRId64 " repeats of shape %s are too many", times,
                    shape_text(shape).text);
    shape->sizes[axis] = size;
    return shape_check(shape);
}

// Replaces x with a copy in which `axis` is `times` as long. What repeats is each block of the
// axes from `first_in_block` on.
static Status repeat_blocks(View *x, int axis, int first_in_block, int64_t times) {
    Shape shape = x->shape, blocks = {3, {1, 1, 1}};
    TRY(grow_axis(&shape, axis, times));
    for (int other = 0; other < shape.rank; other++)
        blocks.sizes[other < first_in_block ? 0 : 2] *= x->shape.sizes[other];
    TRY(view_reshape(x, &blocks));
    blocks.sizes[1] = times;
    TRY(view_broadcast(x, &blocks));
    TRY(view_replace_with_copy(x));
    return view_reshape(x, &shape);
}

Status tile(View *x, const Shape *times) {
    while (x->shape.rank < times->rank) TRY(view_insert_axis(x, 0, 1));
    int skipped = x->shape.rank - times->rank;

    Shape shape = x->shape; // so that a bad request is refused before any copying
    for (int i = 0; i < times->rank; i++) TRY(grow_axis(&shape, skipped + i, times->sizes[i]));
    if (shapes_equal(&shape, &x->shape)) TRY(view_replace_with_copy(x));
    for (int i = times->rank - 1; i >= 0; i--)
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no rank passes MAX_RANK
        if (times->sizes[i] != 1) TRY(repeat_blocks(x, skipped + i, skipped + i, times->sizes[i]));
    return OK;
}

Status repeat_evenly(View *x, int axis, int64_t times) {
    return repeat_blocks(x, axis, axis + 1, times);
}

// Lists each position along an axis of `size` as often as `repeats` says.
static Status list_repeated(const View *repeats, int64_t size, View *index) {
    if (dtype_kind(repeats->dtype) != KIND_INT)
        return fail(TYPE_ERROR, "repeats must be integers, not %s", dtype_name(repeats->dtype));
    SCOPED_VIEW(dense);
    View stretched = *repeats;
    TRY(view_broadcast(&stretched, &(Shape){1, {size}}));
    TRY(view_copy(&dense, &stretched, &host_device, DTYPE_INT64));
    const int64_t *times = (const int64_t *)view_data(&dense);
    int64_t total = 0;
    for (int64_t i = 0; i < size; i++)
        if (times[i] < 0 || __builtin_add_overflow(total, times[i], &total))
            return fail(VALUE_ERROR, "cannot repeat %" PRId64 " times", times[i]);

    TRY(view_allocate(index, &host_device, DTYPE_INT64, &(Shape){1, {total}}));
    int64_t *next = (int64_t *)view_data(index);
    for (int64_t i = 0; i < size; i++)
        for (int64_t left = times[i]; left > 0; left--) *next++ = i;
    return OK;
}

Status repeat_each(View *x, int axis, const View *times) {
    SCOPED_VIEW(index);
    SCOPED_VIEW(result);
    Gather gather;
    TRY(list_repeated(times, x->shape.sizes[axis], &index));
    TRY(view_convert(&index, view_device(x), DTYPE_INT64));
    TRY(describe_select(&gather, x, &index, axis));
    TRY(gather_evaluate(&gather, &result));
    view_replace(x, &result);
    return OK;
}
