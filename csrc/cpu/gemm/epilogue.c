#include "cpu/gemm/epilogue.h"

#include "kernels/elementwise/loops.h"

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
    for (int i = 0; i < bound->chain->count; i++)
        run_step(bound, &bound->chain->steps[i], first, rows, columns, stride);
}
