#include "core/primitives/normalize.h"

static Status describe_rows(const Job *job, int64_t width, View *result) {
    const View *x = job->inputs;
    bool suits = (x->dtype == DTYPE_FLOAT32 || x->dtype == DTYPE_FLOAT64) &&
                 view_is_contiguous(x) && view_count(x) % larger(width, 1) == 0;
    for (const View *other = x + 1; other < x + job->input_count; other++)
        suits &= !is_given(other) || (other->dtype == x->dtype && view_is_contiguous(other) &&
                                      view_count(other) == width);
    if (!suits) return fail(VALUE_ERROR, "the tensors are not laid out as rows of floats");
    return outline_result(result, x->dtype, &x->shape);
}

static Status describe_softmax(const Job *job, View results[], int *count) {
    return describe_rows(job, ((const SoftmaxOptions *)job->options)->width, results);
}

static Status describe_layer_norm(const Job *job, View results[], int *count) {
    return describe_rows(job, ((const LayerNormOptions *)job->options)->width, results);
}

const Primitive softmax_primitive = {"softmax", describe_softmax};
const Primitive layer_norm_primitive = {"normalisation", describe_layer_norm};
