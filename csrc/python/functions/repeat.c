// Copies that repeat or reverse the elements of x.
#include "python/functions/lists.h"

#include "functions/repeat.h"
#include "python/call/view_forms.h"
#include "python/parse/axes.h"

#include <inttypes.h>

static Status py_expand(Call *call) { return give_changed_by(call, "shape", expand); }
static Status py_tile(Call *call) { return give_changed_by(call, "repeat_times", tile); }
static Status py_repeat(Call *call) { return give_changed_by(call, "repeats", tile); }

static Status py_expand_as(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(y);
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_tensor(call->args[1], "y", &y));
    TRY(expand(&x, &y.shape));
    return tensor_wrap(&x, &call->result);
}

static Status py_flip(Call *call) {
    SCOPED_VIEW(x);
    AxisSet axes;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axes(call->args[1], x.shape.rank, &axes));
    TRY(flip(&x, axes));
    return tensor_wrap(&x, &call->result);
}

static Status py_repeat_interleave(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(repeats);
    int axis;
    int64_t times = 0;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axis_or_flatten(call->args[2], &x, &axis));
    TRY(PyLong_Check(call->args[1]) ? parse_integer(call->args[1], "repeats", &times)
                                    : parse_tensor_like(call->args[1], &host_device, &repeats));
    TRY(repeats.storage ? repeat_each(&x, axis, &repeats) : repeat_evenly(&x, axis, times));
    int64_t expected = x.shape.sizes[axis];
    if (call->args[4] != Py_None) TRY(parse_integer(call->args[4], "output_size", &expected));
    if (expected == x.shape.sizes[axis]) return tensor_wrap(&x, &call->result);
    return fail(VALUE_ERROR, "output_size is %" PRId64 ", but the repeats add up to %" PRId64,
                expected, x.shape.sizes[axis]);
}

const FunctionSpec repeat_functions[] = {
    {"expand", "x, shape, name=None", py_expand, METHOD | SPREADS,
     "A copy of x, broadcast to a shape in which -1 keeps a size."},
    {"broadcast_to", "x, shape, name=None", py_expand, METHOD,
     "A copy of x, broadcast to a shape in which -1 keeps a size."},
    {"expand_as", "x, y, name=None", py_expand_as, METHOD,
     "A copy of x, broadcast to the shape of y."},
    {"flip", "x, axis, name=None", py_flip, METHOD, "A copy of x, reversed along each axis given."},
    {"tile", "x, repeat_times, name=None", py_tile, METHOD,
     "The whole of x, repeated along each of its last axes."},
    {"repeat", "input, repeats", py_repeat, ONLY_METHOD | SPREADS, "tile, as x.repeat(2, 3)."},
    {"repeat_interleave", "x, repeats, axis=None, name=None, *, output_size=None",
     py_repeat_interleave, METHOD,
     "Each position along an axis, repeated in place; repeats is one count, or one for each."},
    {0},
};
