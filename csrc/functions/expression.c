#include "functions/expression.h"

#include "core/evaluate.h"

Status expression_load(Expression *expression, const View *view, Value *value) {
    if (expression->has_tensor)
        TRY(shape_broadcast(&expression->shape, &view->shape));
    else
        expression->shape = view->shape;
    expression->has_tensor = true;
    if (expression->work->fusion) return fusion_operand(expression->work->fusion, view, value);
    TRY(check_readable(view));
    return program_load(expression->program, view, value);
}

Status expression_finish(Expression *expression, const Value *value, View *result) {
    const Work *work = expression->work;
    Program *program = expression->program;
    if (!expression->has_tensor) return fail(TYPE_ERROR, "at least one operand must be a Tensor");
    if (work->fusion) return fusion_defer(work->fusion, value, &expression->shape, result);
    if (!work->target || !work_fits_target(work, program->device, value->dtype, &expression->shape))
        return program_evaluate(program, &expression->shape, value, 1, result);
    view_share(result, work->target);
    return program_assign(program, value, result);
}
