#include "core/primitives/normalize.h"

#include "cpu/primitives/routines.h"
#include "cpu/workspace.h"
#include "kernels/elementwise/loops.h"
#include "kernels/rows/row_loops.h"

// Short rows go through each pass together, as many as stay in the L1 cache.
enum { BATCH_BYTES = 8192 };

typedef struct {
    const Job *job;
    DType dtype;
    int64_t count, width, row_bytes, rows_per_batch;
    char *out;
    const char *in;
} RowWork;

static RowWork rows_of(const Job *job, int64_t width) {
    const View *x = job->inputs;
    int64_t row_bytes = width * dtype_size(x->dtype);
    return (RowWork){job,   x->dtype,  view_count(x) / width,
                     width, row_bytes, larger(BATCH_BYTES / row_bytes, 1)};
}

// With scratch to hold the exponentials, this leaves the softmax's logarithm.
static void softmax_range(void *context, int64_t begin, int64_t end, char *scratch) {
    const RowWork *work = context;
    const RowLoops *loops = row_loops(work->dtype);
    Loop exponential = op_loop(OP_exp, work->dtype);
    for (int64_t row = begin; row < end; row += work->rows_per_batch) {
        int64_t rows = smaller(work->rows_per_batch, end - row);
        char *out = work->out + row * work->row_bytes;
        loops->subtract_maximum(rows, work->width, out, work->in + row * work->row_bytes);
        exponential(rows * work->width, scratch ? scratch : out, (const void *[]){out},
                    ALL_VECTORS);
        if (scratch)
            loops->subtract_log_sum(rows, work->width, out, scratch);
        else
            loops->divide_by_sum(rows, work->width, out);
    }
}

static void plain_softmax_range(void *context, int64_t begin, int64_t end) {
    softmax_range(context, begin, end, NULL);
}

static int64_t batch_bytes(const RowWork *work) {
    return smaller(work->rows_per_batch, work->count) * work->row_bytes;
}

static Status prepare_softmax(const Job *job, const View results[], Prepared *prepared) {
    const SoftmaxOptions *options = job->options;
    if (!options->logarithm) return OK;
    RowWork work = rows_of(job, options->width);
    reserve_scratch(prepared, work.count, batch_bytes(&work));
    return OK;
}

static Status softmax(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    const SoftmaxOptions *options = job->options;
    RowWork work = rows_of(job, options->width);
    work.in = view_data(job->inputs);
    work.out = view_data(results);
    int64_t cost = 8 * work.row_bytes;
    if (options->logarithm)
        parallel_for_in(workspace_in(memory), batch_bytes(&work), work.count, cost, softmax_range,
                        &work);
    else
        parallel_for(work.count, cost, plain_softmax_range, &work);
    return OK;
}

static void standardize_range(void *context, int64_t begin, int64_t end) {
    const RowWork *work = context;
    const RowLoops *loops = row_loops(work->dtype);
    const void *weight = data_if_given(&work->job->inputs[NORM_WEIGHT]);
    const void *bias = data_if_given(&work->job->inputs[NORM_BIAS]);
    double epsilon = ((const LayerNormOptions *)work->job->options)->epsilon;
    for (int64_t at = begin * work->row_bytes; at < end * work->row_bytes; at += work->row_bytes)
        loops->standardize(work->width, work->out + at, work->in + at, weight, bias, epsilon);
}

static Status layer_norm(const Job *job, const Prepared *prepared, const View results[],
                         const View *memory) {
    RowWork work = rows_of(job, ((const LayerNormOptions *)job->options)->width);
    work.in = view_data(job->inputs);
    work.out = view_data(results);
    parallel_for(work.count, 3 * work.row_bytes, standardize_range, &work);
    return OK;
}

const Routine softmax_routine = {&softmax_primitive, prepare_softmax, softmax};
const Routine layer_norm_routine = {&layer_norm_primitive, .execute = layer_norm};
