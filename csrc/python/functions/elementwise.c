#include "python/functions/elementwise.h"

#include "cpu/program/shortcut.h"

// Small whole powers are exact products, and far quicker.
static Op simplify_power(const Value operands[2]) {
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): pow has two operands
    if (operands[1].strength != NUMBER || operands[1].number.kind == KIND_COMPLEX ||
        operands[0].strength == NUMBER || dtype_kind(operands[0].dtype) != KIND_FLOAT)
        return OP_pow;
    double exponent = scalar_as_double(operands[1].number);
    return exponent == 2 ? OP_square : exponent == 3 ? OP_cube : OP_pow;
}

static bool read_plain_operand(PyObject *object, Operand *operand) {
    operand->view = NULL;
    if (PyFloat_CheckExact(object)) {
        operand->number = real_scalar(PyFloat_AS_DOUBLE(object));
        return true;
    }
    if (PyLong_CheckExact(object)) {
        int overflow;
        operand->number = integer_scalar(PyLong_AsLongLongAndOverflow(object, &overflow));
        return !overflow;
    }
    if (is_tensor(object)) operand->view = tensor_view(object);
    return operand->view && is_eager(operand->view);
}

bool try_shortcut(Call *call, Op op, View *result) {
    Operand operands[MAX_OPERANDS];
    for (int i = 0; i < op_info[op].arity; i++)
        if (!read_plain_operand(call->args[i], &operands[i])) return false;
    return op != OP_pow && shortcut_apply(op, operands, result);
}

Status apply_op(Call *call, Op op) {
    SCOPED_VIEW(small);
    if (try_shortcut(call, op, &small)) return tensor_wrap(&small, &call->result);
    SCOPED_EXPRESSION(expression);
    Value operands[MAX_OPERANDS];
    TRY(expression_operands(&expression, call, op_info[op].arity, operands));
    if (op == OP_pow) op = simplify_power(operands);
    return expression_finish_with(&expression, op, operands, call);
}

static Status run_op(Call *call) { return apply_op(call, (Op)call->spec->variant); }

#define OPERANDS_1 "x"
#define OPERANDS_2 "x, y"
#define OPERANDS_3 "x, y, z"
#define OPERANDS_4 "x, y, z, w"

const FunctionSpec plain_ops[OP_COUNT] = {
#define OP(name, arity, ...) {#name, OPERANDS_##arity, run_op, FUSABLE, NULL, OP_##name},
#include "ops/table.inc"
#undef OP
};

static Status add_alias(PyObject *owner, const char *alias, const char *name) {
    SCOPED_OBJECT(function);
    TRY(own(PyObject_GetAttrString(owner, name), &function));
    return check(PyObject_SetAttrString(owner, alias, function));
}

Status add_elementwise_functions(PyObject *module) {
    static FunctionSpec specs[OP_COUNT + 1];
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpInfo *info = &op_info[op];
        unsigned flags =
            info->flags | FUSABLE | (info->result == RESULT_CHOSEN ? TARGETS_SECOND : 0);
        specs[op] = (FunctionSpec){info->name, info->signature, run_op, flags, info->doc, (int)op};
        if (op_option_handlers[op]) specs[op].run = op_option_handlers[op];
    }
    TRY(add_functions(module, specs));

    static const char *const method_aliases[][2] = {
        {"mod", "remainder"}, {"mod_", "remainder_"}, {"floor_mod", "remainder"}};
    for (int i = 0; i < COUNT_OF(method_aliases); i++) {
        TRY(add_alias(module, method_aliases[i][0], method_aliases[i][1]));
        TRY(add_alias((PyObject *)tensor_type, method_aliases[i][0], method_aliases[i][1]));
    }
    return OK;
}
