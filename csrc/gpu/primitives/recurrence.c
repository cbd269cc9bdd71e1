#include "core/primitives/recurrence.h"

#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/recurrence_kernel.inc"

extern const char recurrence_kernel_text[];

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Definitions definitions = definitions_for(job, results, DTYPE_FLOAT32, TEAM_THREADS);
    define(&definitions, "#define GATES %d\n", ((const RecurrenceOptions *)job->options)->cell);
    define_storage(&definitions, "Weight", job->inputs[RNN_WEIGHT].dtype);
    prepared->workspace_bytes = view_count(&results[RNN_LAST_HIDDEN]) * (int64_t)sizeof(float);
    return prepare_kernel(&definitions, recurrence_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const RecurrenceOptions *options = job->options;
    const View *inputs = job->inputs, *outputs = &results[RNN_OUTPUTS];
    const View *projections = &inputs[RNN_PROJECTIONS], *weight = &inputs[RNN_WEIGHT];
    int64_t steps = outputs->shape.sizes[0];
    Numbers numbers = {
        .projections = {projections->strides[0], projections->strides[1]},
        .outputs = {outputs->strides[0], outputs->strides[1]},
        .weight_row = weight->strides[0],
        .weight_column = weight->strides[1],
        .batch = outputs->shape.sizes[1],
        .size = outputs->shape.sizes[2],
        .team = team_for(outputs->shape.sizes[2]),
        .has_lengths = is_given(&inputs[RNN_LENGTHS]),
        .only_copies = steps == 0,
    };
    if (numbers.batch == 0) return OK;

    // The hidden state goes back and forth between two places, and ends in its result.
    const View *hidden = &inputs[RNN_HIDDEN], *cell = &inputs[RNN_CELL];
    const View *next_cell = options->cell == LSTM_CELL ? &results[RNN_LAST_CELL] : hidden;
    for (int64_t left = larger(steps, 1); left > 0; left--) {
        const View *next_hidden = left % 2 ? &results[RNN_LAST_HIDDEN] : workspace;
        const View *tensors[] = {
            next_hidden,          next_cell,   hidden, cell, &inputs[RNN_BIAS], weight,
            &inputs[RNN_LENGTHS], projections, outputs};
        numbers.time = options->is_reverse ? left - 1 : steps - left;
        TRY(launch_kernel(prepared, OPERANDS(tensors, numbers),
                          numbers.batch * numbers.size * numbers.team));
        hidden = next_hidden, cell = next_cell;
    }
    return OK;
}

const Routine gpu_recurrence_routine = {&recurrence_primitive, prepare, execute};
