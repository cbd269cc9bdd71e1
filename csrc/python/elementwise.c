#include "python/elementwise.h"

#include "cpu/shortcut.h"
#include "python/arguments.h"
#include "python/module.h"
#include "python/signature.h"

// Small whole powers are exact products, and far quicker.
static Op simplify_power(const Value operands[2]) {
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
    Value operands[MAX_OPERANDS], result;
    for (int i = 0; i < op_info[op].arity; i++)
        TRY(expression_operand(&expression, call->args[i], &operands[i]));
    if (op == OP_pow) op = simplify_power(operands);
    TRY(program_apply(expression.program, op, operands, &result));
    return expression_finish(&expression, &result, call);
}

static Status run_op(Call *call) { return apply_op(call, (Op)call->spec->variant); }

#define OPERANDS_1 "x"
#define OPERANDS_2 "x, y"
#define OPERANDS_3 "x, y, z"
#define OPERANDS_4 "x, y, z, w"

const FunctionSpec plain_ops[OP_COUNT] = {
#define OP(name, arity, ...) {#name, OPERANDS_##arity, run_op, FUSABLE, NULL, OP_##name},
#include "ops/table.h"
#undef OP
};

static Status find_op(PyObject *name, const char *role, Op *op) {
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

static const FunctionSpec private_functions[] = {
    {"_elementwise", "op_name, x, y, axis, act", legacy_elementwise, FUSABLE},
    {"_apply", "name, *operands", apply_by_name, FUSABLE},
    {"_op_table", "", op_table},
    {0},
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
    TRY(add_functions(module, private_functions));

    static const char *const method_aliases[][2] = {
        {"mod", "remainder"}, {"mod_", "remainder_"}, {"floor_mod", "remainder"}};
    for (int i = 0; i < COUNT_OF(method_aliases); i++) {
        TRY(add_alias(module, method_aliases[i][0], method_aliases[i][1]));
        TRY(add_alias((PyObject *)tensor_type, method_aliases[i][0], method_aliases[i][1]));
    }
    return OK;
}
