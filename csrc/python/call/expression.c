#include "python/call/expression.h"

#include "core/evaluate.h"
#include "python/parse/arguments.h"
#include "python/cpython/errors.h"
#include "python/parse/numbers.h"

bool is_operand(PyObject *object) {
    return is_tensor(object) || PyFloat_Check(object) || PyLong_Check(object) ||
           PyComplex_Check(object) || PyArray_Check(object) || is_traced_float(object) ||
           (PyArray_IsScalar(object, Generic) && !PyArray_IsScalar(object, Flexible));
}

Status expression_view(Expression *expression, const View *view, Value *value) {
    if (expression->has_tensor)
        TRY(shape_broadcast(&expression->shape, &view->shape));
    else
        expression->shape = view->shape;
    expression->has_tensor = true;
    if (expression->fusion) return fusion_operand(expression->fusion, view, value);
    TRY(check_readable(view));
    return program_load(expression->program, view, value);
}

Status expression_operand(Expression *expression, PyObject *object, Value *value) {
    if (is_tensor(object)) return expression_view(expression, tensor_view(object), value);
    if (PyArray_Check(object)) {
        SCOPED_VIEW(view);
        Device *device = expression->program->device;
        TRY(parse_tensor_like(object, device ? device : &host_device, &view));
        return expression_view(expression, &view, value);
    }
    Scalar number;
    bool is_number;
    TRY(read_number(object, &number, &is_number));
    if (!is_number)
        return fail(TYPE_ERROR, "an operand must be a Tensor or a number, not %s",
                    type_name(object));
    *value = number_value(number);
    return OK;
}

Status expression_finish(Expression *expression, const Value *value, Call *call) {
    if (!expression->has_tensor) return fail(TYPE_ERROR, "at least one operand must be a Tensor");
    if (expression->fusion)
        return defer(expression->fusion, value, &expression->shape, &call->result);

    Program *program = expression->program;
    SCOPED_VIEW(result);
    const View *target = call->target ? tensor_view(call->target) : NULL;
    if (target && view_matches(target, program->device, value->dtype, &expression->shape) &&
        !is_deferred(target) && view_check_writable(target) == OK) {
        view_share(&result, target);
        TRY(program_assign(program, value, &result));
        return own(Py_NewRef(call->target), &call->result);
    }
    TRY(program_evaluate(program, &expression->shape, value, 1, &result));
    return tensor_wrap(&result, &call->result);
}
