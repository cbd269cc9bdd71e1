// Copies that repeat or reverse the elements of x. As in Paddle, none of these is a view.
#include "python/module.h"

#include "core/copy.h"
#include "core/gather.h"
#include "core/rearrange.h"
#include "python/parse/arguments.h"
#include "python/parse/axes.h"
#include "python/objects/tensor.h"

#include <inttypes.h>

static Status expand(Call *call) {
    SCOPED_VIEW(x);
    Shape shape;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_integers(call->args[1], "shape", &shape));
    for (int old = x.shape.rank - 1, axis = shape.rank - 1; old >= 0 && axis >= 0; old--, axis--)
        if (shape.sizes[axis] == -1) shape.sizes[axis] = x.shape.sizes[old];
    TRY(view_broadcast(&x, &shape));
    return tensor_copy(&x, &call->result);
}

static Status expand_as(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(y);
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_tensor(call->args[1], "y", &y));
    TRY(view_broadcast(&x, &y.shape));
    return tensor_copy(&x, &call->result);
}

static Status flip(Call *call) {
    SCOPED_VIEW(x);
    AxisSet axes;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axes(call->args[1], x.shape.rank, &axes));
    for (int axis = 0; axis < x.shape.rank; axis++)
        if (has_axis(axes, axis))
            view_slice(&x, axis, x.shape.sizes[axis] - 1, x.shape.sizes[axis], -1);
    return tensor_copy(&x, &call->result);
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

static Status tile(Call *call) {
    SCOPED_VIEW(x);
    Shape times;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_integers(call->args[1], "repeat_times", &times));
    while (x.shape.rank < times.rank) TRY(view_insert_axis(&x, 0, 1));
    int skipped = x.shape.rank - times.rank;

    Shape shape = x.shape; // so that a bad request is refused before any copying
    for (int i = 0; i < times.rank; i++) TRY(grow_axis(&shape, skipped + i, times.sizes[i]));
    if (shapes_equal(&shape, &x.shape)) TRY(view_replace_with_copy(&x));
    for (int i = times.rank - 1; i >= 0; i--)
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no rank passes MAX_RANK
        if (times.sizes[i] != 1) TRY(repeat_blocks(&x, skipped + i, skipped + i, times.sizes[i]));
    return tensor_wrap(&x, &call->result);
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

static Status repeat_each(const View *x, int axis, PyObject *object, View *result) {
    SCOPED_VIEW(repeats);
    SCOPED_VIEW(index);
    Gather gather;
    TRY(parse_tensor_like(object, &host_device, &repeats));
    TRY(list_repeated(&repeats, x->shape.sizes[axis], &index));
    TRY(view_convert(&index, view_device(x), DTYPE_INT64));
    TRY(describe_select(&gather, x, &index, axis));
    return gather_evaluate(&gather, result);
}

static Status repeat_interleave(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(result);
    int axis;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axis_or_flatten(call->args[2], &x, &axis));
    if (PyLong_Check(call->args[1])) {
        int64_t times;
        TRY(parse_integer(call->args[1], "repeats", &times));
        view_move(&result, &x);
        TRY(repeat_blocks(&result, axis, axis + 1, times));
    } else {
        TRY(repeat_each(&x, axis, call->args[1], &result));
    }
    int64_t expected = result.shape.sizes[axis];
    if (call->args[4] != Py_None) TRY(parse_integer(call->args[4], "output_size", &expected));
    if (expected != result.shape.sizes[axis])
        return fail(VALUE_ERROR, "output_size is %" PRId64 ", but the repeats add up to %" PRId64,
                    expected, result.shape.sizes[axis]);
    return tensor_wrap(&result, &call->result);
}

const FunctionSpec repeat_functions[] = {
    {"expand", "x, shape, name=None", expand, METHOD | SPREADS,
     "A copy of x, broadcast to a shape in which -1 keeps a size."},
    {"broadcast_to", "x, shape, name=None", expand, METHOD,
     "A copy of x, broadcast to a shape in which -1 keeps a size."},
    {"expand_as", "x, y, name=None", expand_as, METHOD,
     "A copy of x, broadcast to the shape of y."},
    {"flip", "x, axis, name=None", flip, METHOD, "A copy of x, reversed along each axis given."},
    {"tile", "x, repeat_times, name=None", tile, METHOD,
     "The whole of x, repeated along each of its last axes."},
    {"repeat_interleave", "x, repeats, axis=None, name=None, *, output_size=None",
     repeat_interleave, METHOD,
     "Each position along an axis, repeated in place; repeats is one count, or one for each."},
    {0},
};
