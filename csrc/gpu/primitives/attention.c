#include "core/primitives/attention.h"

#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/attention_kernel.inc"

extern const char attention_kernel_text[];

static Axes strides_of(const View *x) {
    if (!is_given(x)) return (Axes){0};
    return (Axes){x->strides[0], x->strides[1], x->strides[2], x->strides[3]};
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Definitions definitions = definitions_for(job, results, DTYPE_FLOAT32, DOWN * ACROSS);
    define_storage(&definitions, "Query", job->inputs[ATTENTION_QUERY].dtype);
    define_storage(&definitions, "Key", job->inputs[ATTENTION_KEY].dtype);
    define_storage(&definitions, "Value", job->inputs[ATTENTION_VALUE].dtype);
    return prepare_kernel(&definitions, attention_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const AttentionOptions *options = job->options;
    const View *query = &job->inputs[ATTENTION_QUERY], *key = &job->inputs[ATTENTION_KEY];
    const View *value = &job->inputs[ATTENTION_VALUE], *mask = &job->inputs[ATTENTION_MASK];
    const int64_t *sizes = results->shape.sizes;
    Numbers numbers = {
        .query = strides_of(query),
        .key = strides_of(key),
        .value = strides_of(value),
        .mask = strides_of(mask),
        .result = strides_of(results),
        .heads = sizes[1],
        .heads_per_key = sizes[1] / key->shape.sizes[1],
        .queries = sizes[2],
        .keys = key->shape.sizes[2],
        .size = key->shape.sizes[3],
        .value_size = sizes[3],
        .scale = real_bits(DTYPE_FLOAT32, options->scale),
        .is_causal = options->is_causal,
        .has_bool_mask = is_given(mask) && mask->dtype == DTYPE_BOOL,
        .has_float_mask = is_given(mask) && mask->dtype == DTYPE_FLOAT32,
    };
    const View *tensors[] = {results, query, key, value, mask};
    int64_t groups = sizes[0] * sizes[1] * divide_up(sizes[2], QUERIES) * divide_up(sizes[3], SPAN);
    return launch_kernel(prepared, OPERANDS(tensors, numbers), groups * DOWN * ACROSS);
}

const Routine gpu_attention_routine = {&attention_primitive, prepare, execute};
