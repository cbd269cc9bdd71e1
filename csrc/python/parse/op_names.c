#include "python/parse/op_names.h"

#include "python/cpython/errors.h"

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

// The op table's signature for an activation reads "x, alpha=1.0, name=None".
Status parse_activation(PyObject *name, Activation *activation) {
    TRY(find_activation(name, &activation->op));
    const OpInfo *info = &op_info[activation->op];
    const char *rest = info->signature;
    for (int i = 0; i < info->arity - 1; i++) {
        char *end = NULL;
        rest = strchr(rest, ',');
        if (rest) rest += 1 + strcspn(rest + 1, ",=");
        double value = rest && *rest == '=' ? PyOS_string_to_double(rest + 1, &end, NULL) : 0;
        if (!end || end == rest + 1) {
            PyErr_Clear();
            return fail(VALUE_ERROR, "'%s' is not an activation", info->name);
        }
        bool is_whole = rest + 1 + strspn(rest + 1, "-0123456789") == end;
        activation->parameters[i] = is_whole ? integer_scalar((int64_t)value) : real_scalar(value);
    }
    return OK;
}
