#include "python/parse/op_names.h"

#include "python/cpython/errors.h"
#include "python/parse/numbers.h"
#include "python/call/signature.h"

Status find_op(PyObject *name, const char *role, Op *op) {
    for (*op = 0; PyUnicode_Check(name) && *op < OP_COUNT; ++*op)
        if (PyUnicode_CompareWithASCIIString(name, op_info[*op].name) == 0) return OK;
    return fail(VALUE_ERROR, "%s is not the name of %s", object_text(name).text, role);
}

static Status find_activation(PyObject *name, Op *op) {
    static const struct {
        const char *name;
        Op op;
    } old_names[] = {
        {"swish", OP_silu}, {"hard_swish", OP_hardswish}, {"hard_sigmoid", OP_hardsigmoid}};
    for (int i = 0; PyUnicode_Check(name) && i < COUNT_OF(old_names); i++) {
        *op = old_names[i].op;
        if (PyUnicode_CompareWithASCIIString(name, old_names[i].name) == 0) return OK;
    }
    return find_op(name, "an activation", op);
}

static Status read_default_operands(Op op, Value operands[]) {
    Signature signature __attribute__((cleanup(release_signature)));
    TRY(parse_signature(op_info[op].signature, &signature));
    for (int i = 1; i < op_info[op].arity; i++) {
        Scalar number;
        bool is_number = false;
        if (signature.defaults[i]) TRY(read_number(signature.defaults[i], &number, &is_number));
        if (!is_number) return fail(VALUE_ERROR, "'%s' is not an activation", op_info[op].name);
        operands[i] = number_value(number);
    }
    return OK;
}

Status apply_activation(Program *program, PyObject *name, Value *value) {
    if (name == Py_None) return OK;
    Op op;
    Value operands[MAX_OPERANDS] = {*value};
    TRY(find_activation(name, &op));
    if (op_info[op].arity > 1) TRY(read_default_operands(op, operands));
    return program_apply(program, op, operands, value);
}
