// The elementwise functions whose parameters are more than the operands of one op.
#include "python/functions/elementwise.h"

#include "core/promotion.h"
#include "python/parse/arguments.h"
#include "python/parse/op_names.h"
#include "python/cpython/package.h"

#include <math.h>

static Op op_of(const Call *call) { return (Op)call->spec->variant; }

// Picks one of two ops by the flag at `position`.
static Status apply_either(Call *call, int position, Op if_true, Op if_false) {
    bool flag;
    TRY(parse_flag(call->args[position], &flag));
    return apply_op(call, flag ? if_true : if_false);
}

static Status gelu(Call *call) {
    static const char *const forms[] = {"none", "tanh", NULL};
    if (!PyUnicode_Check(call->args[1])) return apply_either(call, 1, OP_gelu_tanh, OP_gelu);
    int is_approximate;
    TRY(parse_choice(call->args[1], "approximate", forms, &is_approximate));
    return apply_op(call, is_approximate ? OP_gelu_tanh : OP_gelu);
}

static Status isclose(Call *call) {
    bool equal_nan;
    TRY(parse_flag(call->args[4], &equal_nan));
    SCOPED_EXPRESSION(expression);
    Value operands[4];
    TRY(expression_operands(&expression, call, 4, operands));
    // The tolerances are floats, and would take integers to float32.
    if (dtype_kind(promote_values(operands, 2)) == KIND_INT)
        TRY(program_cast(expression.program, &operands[0], DTYPE_FLOAT64, &operands[0]));
    return expression_finish_with(&expression, equal_nan ? OP_isclose_or_nan : OP_isclose, operands,
                                  call);
}

static Status right_shift(Call *call) {
    return apply_either(call, 2, OP_bitwise_right_shift, OP_logical_right_shift);
}

static Status silu(Call *call) {
    bool in_place;
    TRY(parse_flag(call->args[1], &in_place));
    if (!in_place) return apply_op(call, OP_silu);
    if (current_fusion()) return refuse_to_fuse("of inplace=True");
    TRY(require_tensor(call->args[0], "x"));
    call->target = call->args[0];
    return apply_op(call, OP_silu);
}

static Status add_scaled(Call *call) {
    PyObject *alpha = call->args[3];
    int overflow;
    if (PyLong_CheckExact(alpha) && PyLong_AsLongAndOverflow(alpha, &overflow) == 1)
        return apply_op(call, op_of(call));
    SCOPED_EXPRESSION(expression);
    Value operands[3];
    TRY(expression_operands(&expression, call, 2, operands));
    TRY(expression_operand(&expression, alpha, &operands[2]));
    TRY(program_cast(expression.program, &operands[1], promote_values(operands, 2), &operands[1]));
    TRY(program_apply(expression.program, OP_multiply, &operands[1], &operands[1]));
    return expression_finish_with(&expression, op_of(call), operands, call);
}

static Status divide(Call *call) {
    static const char *const modes[] = {"floor", "trunc", NULL};
    if (call->args[3] == Py_None) return apply_op(call, OP_divide);
    int truncates;
    TRY(parse_choice(call->args[3], "rounding_mode", modes, &truncates));
    return apply_op(call, truncates ? OP_trunc_divide : OP_floor_divide);
}

static Status round_to_decimals(Call *call) {
    int64_t decimals;
    TRY(parse_integer(call->args[1], "decimals", &decimals));
    if (decimals == 0) return apply_op(call, OP_round);

    SCOPED_EXPRESSION(expression);
    Program *program = expression.program;
    Value x, scaled[2];
    TRY(expression_operands(&expression, call, 1, &x));
    if (dtype_kind(x.dtype) <= KIND_INT)
        return expression_finish_with(&expression, OP_round, &x, call);
    OpTypes types;
    TRY(resolve_op(OP_round, x.dtype, &types));
    scaled[1] = number_value(real_scalar(pow(10, fabs((double)decimals))));
    TRY(program_cast(program, &x, types.computed, &scaled[0]));
    TRY(program_apply(program, decimals > 0 ? OP_multiply : OP_divide, scaled, &scaled[0]));
    TRY(program_apply(program, OP_round, scaled, &scaled[0]));
    TRY(program_apply(program, decimals > 0 ? OP_divide : OP_multiply, scaled, &scaled[0]));
    // Where the scaling overflows, x has no such decimals to lose.
    Value choice[3] = {[2] = x};
    TRY(program_apply(program, OP_isfinite, scaled, &choice[0]));
    TRY(program_cast(program, &scaled[0], x.dtype, &choice[1]));
    return expression_finish_with(&expression, OP_where, choice, call);
}

static Status choose(Call *call) {
    SCOPED_VIEW(small);
    if (try_shortcut(call, OP_where, &small)) return tensor_wrap(&small, &call->result);
    SCOPED_EXPRESSION(expression);
    Value operands[3];
    TRY(expression_operands(&expression, call, 3, operands));
    if (operands[0].dtype != DTYPE_BOOL)
        return fail(TYPE_ERROR, "condition must be bool, not %s", dtype_name(operands[0].dtype));
    return expression_finish_with(&expression, OP_where, operands, call);
}

static Status where(Call *call) {
    if ((call->args[1] == Py_None) != (call->args[2] == Py_None))
        return fail(VALUE_ERROR, "give both x and y, or neither");
    if (call->args[1] != Py_None) return choose(call);
    if (current_fusion()) return refuse_to_fuse("the shape of its result depends on values");
    return call_package("", "nonzero", (PyObject *[]){call->args[0], Py_True}, 2, &call->result);
}

// An absent bound is the extreme that changes nothing; infinity, for floats.
static Status read_bound(Expression *expression, PyObject *bound, DType dtype, int sign,
                         Value *value) {
    if (bound != Py_None) return expression_operand(expression, bound, value);
    Scalar extreme = sign < 0 ? dtype_lowest(dtype) : dtype_highest(dtype);
    *value = number_value(extreme.kind == KIND_FLOAT ? real_scalar(sign * HUGE_VAL) : extreme);
    return OK;
}

static Status clip(Call *call) {
    SCOPED_EXPRESSION(expression);
    Value operands[3];
    TRY(expression_operands(&expression, call, 1, operands));
    TRY(read_bound(&expression, call->args[1], operands[0].dtype, -1, &operands[1]));
    TRY(read_bound(&expression, call->args[2], operands[0].dtype, 1, &operands[2]));
    if (operands[1].strength == NUMBER && operands[2].strength == NUMBER) {
        double low = scalar_as_double(operands[1].number),
               high = scalar_as_double(operands[2].number);
        if (low > high && call->args[1] != Py_None && call->args[2] != Py_None)
            return fail(VALUE_ERROR, "min, %g, is greater than max, %g", low, high);
    }
    return expression_finish_with(&expression, OP_clip, operands, call);
}

// Makes an operand one that leaves the dtype of x as it is.
static Status subordinate(Program *program, Value *operand, const Value *x) {
    if (operand->strength == NUMBER && dtype_kind(operand->dtype) <= dtype_kind(x->dtype))
        return OK;
    return program_cast(program, operand, x->dtype, operand);
}

static Status scale(Call *call) {
    bool bias_after_scale;
    TRY(parse_flag(call->args[3], &bias_after_scale));
    SCOPED_EXPRESSION(expression);
    Program *program = expression.program;
    Value operands[3], result;
    TRY(expression_operands(&expression, call, 3, operands));
    // A float16 x with float32 factors is still computed in float32 and rounded once.
    for (int i = 1; i < 3; i++)
        if (dtype_kind(operands[i].dtype) > dtype_kind(operands[0].dtype))
            TRY(subordinate(program, &operands[i], &operands[0]));
    TRY(program_apply(program, bias_after_scale ? OP_scale : OP_scale_biased, operands, &result));
    TRY(program_cast(program, &result, operands[0].dtype, &result));
    TRY(apply_activation(program, call->args[4], &result));
    return expression_finish(&expression, &result, call);
}

static Status nan_to_num(Call *call) {
    SCOPED_EXPRESSION(expression);
    Value operands[4];
    TRY(expression_operands(&expression, call, 1, operands));
    Scalar fallbacks[4] = {
        [1] = integer_scalar(0), dtype_highest(operands[0].dtype), dtype_lowest(operands[0].dtype)};
    for (int i = 1; i < 4; i++) {
        operands[i] = number_value(fallbacks[i]);
        if (call->args[i] != Py_None)
            TRY(expression_operand(&expression, call->args[i], &operands[i]));
        TRY(subordinate(expression.program, &operands[i], &operands[0]));
    }
    return expression_finish_with(&expression, OP_nan_to_num, operands, call);
}

Status (*const op_option_handlers[OP_COUNT])(Call *call) = {
    [OP_add] = add_scaled,  [OP_subtract] = add_scaled,
    [OP_divide] = divide,   [OP_bitwise_right_shift] = right_shift,
    [OP_isclose] = isclose, [OP_round] = round_to_decimals,
    [OP_where] = where,     [OP_clip] = clip,
    [OP_scale] = scale,     [OP_nan_to_num] = nan_to_num,
    [OP_gelu] = gelu,       [OP_silu] = silu,
};
