#include "cpu/gemm/epilogue.h"

#include "kernels/elementwise/loops.h"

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
    case OP_hardsigmoid:
        *finish = (Finish){.shaping = SHAPE_RAMP, .slope = given[0], .offset = given[1], .high = 1};
        return true;
    case OP_hardswish:
        *finish = (Finish){.shaping = SHAPE_GATE, .slope = 1.0F / 6, .offset = 0.5F, .high = 1};
        return true;
    default: return false;
    }
}

static bool take_scale(const EpilogueStep *step, Finish *finish) {
    finish->scale = step->constants[0];
    finish->shift = step->constants[1];
    return finish->scales = step->op == OP_scale;
}

BoundEpilogue bind_epilogue(const Epilogue *epilogue, const View *residual, const View *result) {
    BoundEpilogue bound = {epilogue->count ? epilogue : NULL, (const float *)view_data(result),
                           is_given(residual) ? (const float *)view_data(residual) : NULL};
    const EpilogueStep *step = epilogue->steps, *end = step + epilogue->count;
    bool adds_residual = step < end && step->op == OP_add && step->takes_residual;
    step += adds_residual;
    step += step < end && take_shaping(step, &bound.finish);
    step += step < end && take_scale(step, &bound.finish);
    bound.finish.adds_residual = adds_residual;
    bound.finished_steps = (int)(step - epilogue->steps);
    return bound;
}

static void run_step(const BoundEpilogue *bound, const EpilogueStep *step, float *first,
                     int64_t rows, int64_t columns, int64_t stride) {
    Loop loop = op_loop(step->op, DTYPE_FLOAT32);
    Form form = form_for(step->takes_residual ? 3 : 1, op_info[step->op].arity);
    const void *operands[MAX_OPERANDS];
    for (int i = 1; i < MAX_OPERANDS; i++) operands[i] = &step->constants[i - 1];
    for (int64_t row = 0; row < rows; row++) {
        float *values = first + row * stride;
        operands[0] = values;
        if (step->takes_residual) operands[1] = bound->residual + (values - bound->result);
        loop(columns, values, operands, form);
    }
}

void run_epilogue(const BoundEpilogue *bound, float *first, int64_t rows, int64_t columns,
                  int64_t stride) {
    if (stride == columns) {
        columns *= rows;
        rows = 1;
    }
    if (bound->finished_steps > 0) {
        const float *residual = bound->residual ? bound->residual + (first - bound->result) : NULL;
        KERNELS(finish_loops)->finish(&bound->finish, first, residual, rows, columns, stride);
    }
    for (int i = bound->finished_steps; i < bound->chain->count; i++)
        run_step(bound, &bound->chain->steps[i], first, rows, columns, stride);
}
