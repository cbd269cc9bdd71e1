#include "core/primitives/windows.h"
#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/resize_kernel.inc"

extern const char resize_kernel_text[];

static Scale scale_from_end(const Job *job, int distance) {
    const View *x = job->inputs;
    int axis = x->shape.rank - 2 - distance;
    if (axis < 0) return (Scale){1};
    double step = ((const ResizeOptions *)job->options)->axes[axis].step;
    return (Scale){x->shape.sizes[2 + axis], real_bits(x->dtype, step),
                   real_bits(x->dtype, step - (float)step)};
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    static const int taps[] = {[RESIZE_NEAREST] = 1, [RESIZE_LINEAR] = 2, [RESIZE_CUBIC] = 4};
    const ResizeOptions *options = job->options;
    Definitions definitions = definitions_for(job, results, results->dtype, 0);
    define(&definitions, "#define TAPS %d\n", taps[options->interpolation]);
    for (const ResizeAxis *axis = options->axes; axis < options->axes + results->shape.rank - 2;
         axis++)
        allow_for(&definitions, (int64_t)(axis->step * (double)axis->count));
    return prepare_kernel(&definitions, resize_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    Numbers numbers = {
        .sizes = image_sizes(results),
        .strides = image_strides(job->inputs),
        .z = scale_from_end(job, 3),
        .y = scale_from_end(job, 2),
        .x = scale_from_end(job, 1),
        .outputs = view_count(results),
        .axes = results->shape.rank - 2,
        .channels_last = lies_channels_last(job->inputs),
        .centred = ((const ResizeOptions *)job->options)->centred,
    };
    const View *tensors[] = {results, job->inputs};
    return launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.outputs);
}

const Routine gpu_resize_routine = {&resize_primitive, prepare, execute};
