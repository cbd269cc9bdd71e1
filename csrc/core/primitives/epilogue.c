#include "core/primitives/epilogue.h"

static bool lies_like(const View *a, const View *b) {
    if (a->dtype != b->dtype || !shapes_equal(&a->shape, &b->shape)) return false;
    for (int axis = 0; axis < a->shape.rank; axis++)
        if (a->strides[axis] != b->strides[axis] && a->shape.sizes[axis] > 1) return false;
    return true;
}

Status check_epilogue(const Epilogue *epilogue, const View *residual, const View *result) {
    if (epilogue->count > 0 && result->dtype != DTYPE_FLOAT32)
        return fail(TYPE_ERROR, "an epilogue works in float32, not %s", dtype_name(result->dtype));
    for (const EpilogueStep *step = epilogue->steps; step < epilogue->steps + epilogue->count;
         step++) {
        const OpInfo *op = &op_info[step->op];
        bool keeps_floats = op->routes[KIND_FLOAT] == ROUTE_YES &&
                            (op->result == RESULT_SAME || op->result == RESULT_REAL);
        if (!keeps_floats || (step->takes_residual && op->arity != 2))
            return fail(VALUE_ERROR, "%s cannot be this step of an epilogue", op->name);
        if (step->takes_residual && !(is_given(residual) && lies_like(residual, result)))
            return fail(VALUE_ERROR, "the residual must be laid out like the result, of shape %s",
                        shape_text(&result->shape).text);
    }
    return OK;
}
