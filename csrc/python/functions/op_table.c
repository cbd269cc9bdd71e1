// The op table as the tests see it: every row, and every op by name, hidden ones included.
#include "python/functions/lists.h"

#include "python/functions/elementwise.h"
#include "python/parse/op_names.h"

static Status apply_by_name(Call *call) {
    Op op;
    TRY(find_op(call->args[0], "an op", &op));
    if (PyTuple_GET_SIZE(call->args[1]) != op_info[op].arity)
        return fail(TYPE_ERROR, "%s takes %d operands", op_info[op].name, op_info[op].arity);
    return own(call_spec(&plain_ops[op], &PyTuple_GET_ITEM(call->args[1], 0), NULL), &call->result);
}

static PyObject *describe_op(const OpInfo *info) {
    static const char *const results[] = {"same", "bool", "real", "complex", "chosen"};
    static const char *const routes[] = {"no", "yes", "u8", "f32", "f64"};
#define FLAG(flag) (info->flags & (flag) ? Py_True : Py_False)
    return Py_BuildValue(
        "{ss si ss s{ss ss ss ss} sO sO sO sO ss}", "name", info->name, "arity", info->arity,
        "result", results[info->result], "routes", "bool", routes[info->routes[KIND_BOOL]], "int",
        routes[info->routes[KIND_INT]], "float", routes[info->routes[KIND_FLOAT]], "complex",
        routes[info->routes[KIND_COMPLEX]], "method", FLAG(METHOD), "in_place", FLAG(IN_PLACE),
        "hidden", FLAG(HIDDEN), "divides", FLAG(DIVIDES), "signature", info->signature);
#undef FLAG
}

static Status op_table(Call *call) {
    TRY(own(PyList_New(0), &call->result));
    for (Op op = 0; op < OP_COUNT; op++) {
        SCOPED_OBJECT(row);
        TRY(own(describe_op(&op_info[op]), &row));
        TRY(check(PyList_Append(call->result, row)));
    }
    return OK;
}

const FunctionSpec op_table_functions[] = {
    {"_apply", "name, *operands", apply_by_name, FUSABLE},
    {"_op_table", "", op_table},
    {0},
};
