#include "core/primitives/normalize.h"
#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/rows_kernel.inc"

extern const char rows_kernel_text[];

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Definitions definitions = definitions_for(job, results, results->dtype, TEAM_THREADS);
    define(&definitions, "#define IS_NORM %d\n", job->primitive == &layer_norm_primitive);
    return prepare_kernel(&definitions, rows_kernel_text, prepared);
}

static Status launch(const Prepared *prepared, const View *result, const View *x,
                     const View *weight, const View *bias, Numbers numbers) {
    const View *tensors[] = {result, x, weight, bias};
    numbers.rows = view_count(x) / numbers.width;
    numbers.team = team_for(numbers.width);
    return launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.rows * numbers.team);
}

static Status softmax(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const SoftmaxOptions *options = job->options;
    Numbers numbers = {.width = options->width, .logarithm = options->logarithm};
    return launch(prepared, results, job->inputs, job->inputs, job->inputs, numbers);
}

static Status layer_norm(const Job *job, const Prepared *prepared, const View results[],
                         const View *workspace) {
    const LayerNormOptions *options = job->options;
    const View *weight = &job->inputs[NORM_WEIGHT], *bias = &job->inputs[NORM_BIAS];
    Numbers numbers = {
        .width = options->width,
        .epsilon = real_bits(results->dtype, options->epsilon),
        .has_weight = is_given(weight),
        .has_bias = is_given(bias),
    };
    return launch(prepared, results, &job->inputs[NORM_X], weight, bias, numbers);
}

const Routine gpu_softmax_routine = {&softmax_primitive, prepare, softmax};
const Routine gpu_layer_norm_routine = {&layer_norm_primitive, prepare, layer_norm};
