#include "cpu/primitives/normalize.h"

#include "base/thread_pool.h"
#include "cpu/scratch.h"
#include "kernels/elementwise/loops.h"
#include "kernels/windows/network.h"

// Short rows go through each pass together, as many as stay in the L1 cache.
enum { BATCH_BYTES = 8192 };

typedef struct {
    DType dtype;
    int64_t width, row_bytes;
    char *out;
    const char *in;
    int64_t rows_per_batch;
    const void *weight, *bias;
    double epsilon;
} Rows;

static Rows rows_of(const View *result, const View *x, int64_t width) {
    int64_t row_bytes = width * dtype_size(x->dtype);
    return (Rows){x->dtype,          width,        row_bytes,
                  view_data(result), view_data(x), larger(BATCH_BYTES / row_bytes, 1)};
}

// With scratch to hold the exponentials, this leaves the softmax's logarithm.
static void softmax_range(void *context, int64_t begin, int64_t end, char *scratch) {
    const Rows *job = context;
    const NetworkLoops *loops = network_loops(job->dtype);
    Loop exponential = op_loop(OP_exp, job->dtype);
    for (int64_t row = begin; row < end; row += job->rows_per_batch) {
        int64_t rows = smaller(job->rows_per_batch, end - row);
        char *out = job->out + row * job->row_bytes;
        loops->subtract_maximum(rows, job->width, out, job->in + row * job->row_bytes);
        exponential(rows * job->width, scratch ? scratch : out, (const void *[]){out}, ALL_VECTORS);
        if (scratch)
            loops->subtract_log_sum(rows, job->width, out, scratch);
        else
            loops->divide_by_sum(rows, job->width, out);
    }
}

static void plain_softmax_range(void *context, int64_t begin, int64_t end) {
    softmax_range(context, begin, end, NULL);
}

Status softmax_rows(View *result, const View *x, int64_t width, bool logarithm) {
    TRY(view_allocate(result, &host_device, x->dtype, &x->shape));
    if (view_count(x) == 0) return OK;
    Rows job = rows_of(result, x, width);
    int64_t count = view_count(x) / width, cost = 8 * job.row_bytes;
    if (logarithm)
        return parallel_for_with_scratch(count, cost, job.rows_per_batch * job.row_bytes,
                                         softmax_range, &job);
    parallel_for(count, cost, plain_softmax_range, &job);
    return OK;
}

static void standardize_range(void *context, int64_t begin, int64_t end) {
    const Rows *job = context;
    const NetworkLoops *loops = network_loops(job->dtype);
    for (int64_t at = begin * job->row_bytes; at < end * job->row_bytes; at += job->row_bytes)
        loops->standardize(job->width, job->out + at, job->in + at, job->weight, job->bias,
                           job->epsilon);
}

Status standardize_rows(View *result, const View *x, int64_t width, const View *weight,
                        const View *bias, double epsilon) {
    TRY(view_allocate(result, &host_device, x->dtype, &x->shape));
    if (view_count(x) == 0) return OK;
    Rows job = rows_of(result, x, width);
    job.weight = weight->storage ? view_data(weight) : NULL;
    job.bias = bias->storage ? view_data(bias) : NULL;
    job.epsilon = epsilon;
    parallel_for(view_count(x) / width, 3 * job.row_bytes, standardize_range, &job);
    return OK;
}
