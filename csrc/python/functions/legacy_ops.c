// What fluid's elementwise functions are built on: a binary op that lines its operands up at an
// axis, and then an activation.
#include "python/functions/lists.h"

#include "functions/elementwise.h"
#include "python/call/result.h"
#include "python/cpython/errors.h"
#include "python/parse/arguments.h"
#include "python/parse/op_names.h"

static Status give_at_axis(Call *call, Op op) {
    SCOPED_VIEW(result);
    int64_t axis;
    Activation activation;
    bool is_activated = call->args[4] != Py_None;
    TRY(parse_integer(call->args[3], "axis", &axis));
    TRY(require_tensor(call->args[1], "x"));
    TRY(require_tensor(call->args[2], "y"));
    if (is_activated) TRY(parse_activation(call->args[4], &activation));
    TRY(apply_at_axis(WORK_OF(call), op, tensor_view(call->args[1]), tensor_view(call->args[2]),
                      axis, is_activated ? &activation : NULL, &result));
    return give_view(call, &result);
}

// Errors go under the op's name, rather than this private function's.
static Status raise_for(Op op, Status status) {
    if (status == OK) return OK;
    raise_status(op_info[op].name, status);
    return ALREADY_RAISED;
}

static Status legacy_elementwise(Call *call) {
    Op op;
    TRY(find_op(call->args[0], "an op", &op));
    if (op_info[op].arity != 2) return fail(TYPE_ERROR, "%s is not binary", op_info[op].name);
    return raise_for(op, give_at_axis(call, op));
}

const FunctionSpec legacy_op_functions[] = {
    {"_elementwise", "op_name, x, y, axis, act", legacy_elementwise, FUSABLE},
    {0},
};
