#include "core/steps.h"

#include "base/thread_pool.h"
#include "kernels/elementwise/loops.h"

enum { CHUNK = 512 };

typedef union {
    int64_t integers[CHUNK];
    double reals[CHUNK];
} Chunk;

typedef struct {
    Steps steps;
    const View *result;
} Filling;

static void apply(Op op, DType dtype, int64_t count, Chunk *out, const Chunk *in,
                  const void *number) {
    op_loop(op, dtype)(count, out, (const void *[]){in, number}, FIRST_VECTOR);
}

static void fill_chunks(void *context, int64_t begin, int64_t end) {
    const Filling *filling = context;
    const Steps steps = filling->steps;
    DType dtype = filling->result->dtype, wide = steps.is_exact ? DTYPE_INT64 : DTYPE_FLOAT64;
    Chunk ramp, values; // the first chunk's multiples of the step, or else its positions
    for (int64_t i = 0; i < smaller(CHUNK, end - begin); i++) {
        if (steps.is_exact)
            ramp.integers[i] = i * steps.whole_step;
        else
            ramp.reals[i] = (double)i;
    }
    for (int64_t at = begin; at < end; at += CHUNK) {
        int64_t count = smaller(CHUNK, end - at);
        if (steps.is_exact) {
            int64_t first = steps.whole_first + at * steps.whole_step;
            apply(OP_add, wide, count, &values, &ramp, &first);
        } else {
            apply(OP_add, wide, count, &values, &ramp, &(double){(double)at});
            apply(OP_multiply, wide, count, &values, &values, &steps.step);
            apply(OP_add, wide, count, &values, &values, &steps.first);
            if (steps.scale != 1) apply(OP_multiply, wide, count, &values, &values, &steps.scale);
        }
        cast_items(count, view_data(filling->result) + at * dtype_size(dtype), dtype, &values,
                   wide);
    }
}

Status take_steps(Steps steps, int64_t count, DType dtype, View *result) {
    TRY(view_allocate(result, &host_device, dtype, &(Shape){1, {count}}));
    parallel_for(count, 16, fill_chunks, &(Filling){steps, result});
    return OK;
}
