#include "python/parse/extras.h"

#include "python/parse/arguments.h"
#include "python/parse/op_names.h"

static Status parse_step(PyObject *tuple, EpilogueStep *step) {
    if (!PyTuple_Check(tuple) || PyTuple_GET_SIZE(tuple) == 0)
        return fail(TYPE_ERROR, "a step must be a tuple that starts with an op's name");
    TRY(find_op(PyTuple_GET_ITEM(tuple, 0), "an op", &step->op));
    int arity = op_info[step->op].arity;
    step->takes_residual = PyTuple_GET_SIZE(tuple) == 1 && arity == 2;
    if (PyTuple_GET_SIZE(tuple) + step->takes_residual != arity)
        return fail(VALUE_ERROR, "%s takes %d constants", op_info[step->op].name, arity - 1);
    for (Py_ssize_t i = 1; i < PyTuple_GET_SIZE(tuple); i++) {
        double constant;
        TRY(parse_double(PyTuple_GET_ITEM(tuple, i), "a constant", &constant));
        step->constants[i - 1] = (float)constant;
    }
    return OK;
}

Status parse_extras(PyObject *const args[], View *residual, LayerExtras *extras) {
    bool has_steps = args[0] != Py_None;
    if (has_steps && (!PyTuple_Check(args[0]) || PyTuple_GET_SIZE(args[0]) > MAX_EPILOGUE_STEPS))
        return fail(TYPE_ERROR, "steps must be a tuple of at most %d", MAX_EPILOGUE_STEPS);
    extras->epilogue.count = has_steps ? (int)PyTuple_GET_SIZE(args[0]) : 0;
    for (int i = 0; i < extras->epilogue.count; i++)
        TRY(parse_step(PyTuple_GET_ITEM(args[0], i), &extras->epilogue.steps[i]));
    TRY(parse_optional_tensor(args[1], "residual", residual));
    extras->residual = *residual;
    return parse_flag(args[2], &extras->is_weight_constant);
}
