#include "cpu/gemm/epilogue.h"

#include "kernels/elementwise/loops.h"
#include "kernels/gemm/finish_loops.h"

#include <math.h>

// These two take the step into the finish, if it is of their kind.
static bool take_shaping(const EpilogueStep *step, Finish *finish) {
    const float *given = step->constants;
    switch (step->op) {
    case OP_relu: *finish = (Finish){.shaping = SHAPE_CLAMP, .high = INFINITY}; return true;
    case OP_relu6: *finish = (Finish){.shaping = SHAPE_CLAMP, .high = 6}; return true;
    case OP_clip:
    case OP_hardtanh:
        if (!(given[0] <= given[1])) return false;
        *finish = (Finish){.shaping = SHAPE_CLAMP, .low = given[0], .high = given[1]};
        return true;
    case OP_hardswish: *finish = (Finish){.shaping = SHAPE_HARDSWISH}; return true;
    default: return false;
    }
}

static bool take_scale(const EpilogueStep *step, Finish *finish) {
    finish->scale = step->constants[0];
    finish->shift = step->constants[1];
    return finish->scales = step->op == OP_scale;
}

BoundEpilogue bind_epilogue(const Epilogue *epilogue, const View *residual, const View *result) {
    BoundEpilogue bound = {(const float *)view_data(result),
                           is_given(residual) ? (const float *)view_data(residual) : NULL};
    const EpilogueStep *step = epilogue->steps, *end = step + epilogue->count;
    bool adds_residual = step < end && step->op == OP_add && step->takes_residual;
    step += adds_residual;
    step += step < end && take_shaping(step, &bound.finish);
    step += step < end && take_scale(step, &bound.finish);
    if (adds_residual) bound.finish.residual = bound.residual;
    bound.has_finish = step > epilogue->steps;
    bound.rest = step;
    bound.end = end;
    return bound;
}

static ResultPart in_fewest_rows(ResultPart part) {
    if (part.stride != part.columns) return part;
    return (ResultPart){part.first, 1, part.rows * part.columns};
}

void run_finish(const BoundEpilogue *bound, ResultPart part) {
    Finish finish = finish_at(bound, part.first);
    part = in_fewest_rows(part);
    KERNELS(finish_loops)->finish(&finish, part.first, part.rows, part.columns, part.stride);
}

static void run_step(const BoundEpilogue *bound, const EpilogueStep *step, ResultPart part) {
    if (step->op == OP_gelu) {
        KERNELS(finish_loops)->gelu(part.first, part.rows, part.columns, part.stride);
        return;
    }
    Loop loop = op_loop(step->op, DTYPE_FLOAT32);
    Form form = form_for(step->takes_residual ? 3 : 1, op_info[step->op].arity);
    const void *operands[MAX_OPERANDS];
    for (int i = 1; i < MAX_OPERANDS; i++) operands[i] = &step->constants[i - 1];
    for (int64_t row = 0; row < part.rows; row++) {
        float *values = part.first + row * part.stride;
        operands[0] = values;
        if (step->takes_residual) operands[1] = bound->residual + (values - bound->result);
        loop(part.columns, values, operands, form);
    }
}

void run_later_steps(const BoundEpilogue *bound, ResultPart part) {
    for (const EpilogueStep *step = bound->rest; step < bound->end; step++)
        run_step(bound, step, in_fewest_rows(part));
}
