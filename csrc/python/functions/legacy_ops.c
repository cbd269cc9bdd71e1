// What fluid's elementwise functions are built on: a binary op that lines its operands up at an
// axis, and then an activation.
#include "python/module.h"

#include "python/parse/arguments.h"
#include "python/cpython/errors.h"
#include "python/call/expression.h"
#include "python/call/fusion.h"
#include "python/parse/op_names.h"
#include "python/objects/tensor.h"

// Pads the operand of lower rank with 1s, so that its first axis meets `axis` of the other.
static Status place_at_axis(View *lower, int rank, int64_t axis) {
    if (axis == -1) return OK;
    Shape given = lower->shape;
    long long given_axis = axis;
    if (axis < 0) axis += rank - lower->shape.rank + 1;
    while (lower->shape.rank > 0 && axis + lower->shape.rank > rank &&
           lower->shape.sizes[lower->shape.rank - 1] == 1)
        lower->shape.rank--;
    if (axis < 0 || axis > rank - lower->shape.rank)
        return fail(AXIS_ERROR, "shape %s does not fit at axis %lld of a tensor of rank %d",
                    shape_text(&given).text, given_axis, rank);
    while (axis + lower->shape.rank < rank) TRY(view_insert_axis(lower, lower->shape.rank, 1));
    return OK;
}

static Status apply_at_axis(Call *call, Op op) {
    int64_t axis;
    TRY(parse_integer(call->args[3], "axis", &axis));
    TRY(require_tensor(call->args[1], "x"));
    TRY(require_tensor(call->args[2], "y"));
    View views[2] = {*tensor_view(call->args[1]), *tensor_view(call->args[2])};
    int lower = views[1].shape.rank <= views[0].shape.rank;
    if (views[lower].shape.rank > 0 && axis != -1) {
        TRY(check_readable(&views[lower]));
        TRY(place_at_axis(&views[lower], views[!lower].shape.rank, axis));
    }

    SCOPED_EXPRESSION(expression);
    Value operands[2], result;
    for (int i = 0; i < 2; i++) {
        TRY(expression_view(&expression, &views[i], &operands[i]));
        if (tensor_view(call->args[1 + i])->shape.rank > 0) operands[i].strength = TENSOR;
    }
    TRY(program_apply(expression.program, op, operands, &result));
    TRY(apply_activation(expression.program, call->args[4], &result));
    return expression_finish(&expression, &result, call);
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
    return raise_for(op, apply_at_axis(call, op));
}

const FunctionSpec legacy_op_functions[] = {
    {"_elementwise", "op_name, x, y, axis, act", legacy_elementwise, FUSABLE},
    {0},
};
