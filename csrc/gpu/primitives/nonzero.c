#include "core/primitives/nonzero.h"

#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/nonzero_kernel.inc"

extern const char nonzero_kernel_text[];

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Definitions definitions = definitions_for(job, results, DTYPE_FLOAT32, 0);
    allow_for(&definitions, view_count(job->inputs) * job->inputs->shape.rank);
    prepared->workspace_bytes = parts_for(view_count(job->inputs)) * (int64_t)sizeof(int64_t);
    return prepare_kernel(&definitions, nonzero_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const View *mask = job->inputs, *tensors[] = {results, mask, workspace};
    Numbers numbers = {
        .rank = mask->shape.rank,
        .length = view_count(mask),
        .parts = parts_for(view_count(mask)),
        .count = results->shape.sizes[0],
        .only_counts = true,
    };
    for (int back = 0; back < MAX_RANK; back++)
        numbers.sizes[back] = size_from_end(&mask->shape, back + 1);
    if (numbers.parts > 1) TRY(launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.parts));
    numbers.only_counts = false;
    return launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.parts);
}

const Routine gpu_nonzero_routine = {&nonzero_primitive, prepare, execute};
