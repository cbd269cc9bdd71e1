// The units are cut into panels. At each step a task takes one panel through all its gates, and
// as a thread gets the same panels every time, their weights stay in its cache.
#include "core/primitives/recurrence.h"

#include "cpu/gemm/gemm.h"
#include "cpu/primitives/routines.h"
#include "cpu/workspace.h"
#include "kernels/rows/gate_loops.h"

enum { MOST_SAMPLES = 4 * TILE_ROWS, LONG_WORK = 1 << 20 };

typedef struct {
    const Job *job;
    const View *weight, *results;
    int64_t gates, batch, size, panel, panels;
    float *weights; // [panels][gates][size][panel]

    // These change from step to step.
    int64_t time;
    const float *hidden;
    float *next_hidden;
} Recurrence;

static Recurrence recurrence_of(const Job *job, const View results[]) {
    const int64_t *sizes = results[RNN_LAST_HIDDEN].shape.sizes;
    int64_t panel = KERNELS(tile_loops)->panel;
    return (Recurrence){job,      &job->inputs[RNN_WEIGHT],
                        results,  ((const RecurrenceOptions *)job->options)->cell,
                        sizes[0], sizes[1],
                        panel,    divide_up(sizes[1], panel)};
}

static int64_t weight_floats(const Recurrence *all) {
    return all->gates * packed_floats(all->size, all->size);
}
static int64_t state_bytes(const Recurrence *all) {
    return all->batch * all->size * (int64_t)sizeof(float);
}
static int64_t item_count(const Recurrence *all) {
    return all->panels * divide_up(all->batch, MOST_SAMPLES);
}

// The gates of each sample, and one more panel for a cell state that is thrown away.
static int64_t scratch_bytes(const Recurrence *all) {
    return (MOST_SAMPLES * all->gates + 1) * all->panel * (int64_t)sizeof(float);
}

static float *panel_weights(const Recurrence *all, int64_t panel, int64_t gate) {
    return all->weights + (panel * all->gates + gate) * all->size * all->panel;
}

static void pack_panels(void *context, int64_t begin, int64_t end) {
    const Recurrence *all = context;
    const View *weight = all->weight;
    Matrix columns = {view_data(weight), weight->strides[1], weight->strides[0], weight->dtype};
    for (int64_t panel = begin, unit = begin * all->panel; panel < end; panel++, unit += all->panel)
        for (int64_t gate = 0; gate < all->gates; gate++)
            pack_whole(panel_weights(all, panel, gate),
                       matrix_from(columns, 0, gate * all->size + unit), all->size,
                       smaller(all->panel, all->size - unit));
}

static void pack_weights(Recurrence *all) {
    parallel_for(all->panels, 8 * all->gates * all->size * all->panel, pack_panels, all);
}

static float *row_at(const View *sequence, int64_t time, int64_t sample) {
    return (float *)view_data(sequence) + time * sequence->strides[0] +
           sample * sequence->strides[1];
}

static void update_sample(const Recurrence *all, int64_t sample, int64_t unit, const float *gates,
                          float *spare) {
    const int64_t *lengths = data_if_given(&all->job->inputs[RNN_LENGTHS]);
    bool is_running = !lengths || all->time < lengths[sample];
    int64_t at = sample * all->size + unit;
    GateRow row = {
        .count = smaller(all->panel, all->size - unit),
        .from_input = row_at(&all->job->inputs[RNN_PROJECTIONS], all->time, sample) + unit,
        .from_hidden = gates,
        .input_stride = all->size,
        .hidden_stride = all->panel,
        .state = all->hidden + at,
        .output = row_at(&all->results[RNN_OUTPUTS], all->time, sample) + unit,
    };
    if (all->gates == LSTM_CELL) {
        float *cell = (float *)view_data(&all->results[RNN_LAST_CELL]) + at;
        row.state = cell;
        row.new_cell = is_running ? cell : spare;
        KERNELS(gate_loops)->lstm(&row);
    } else {
        KERNELS(gate_loops)->gru(&row);
    }
    memcpy(all->next_hidden + at, is_running ? row.output : all->hidden + at,
           (size_t)row.count * sizeof(float));
}

static void take_step(void *context, int64_t begin, int64_t end, char *scratch) {
    const Recurrence *all = context;
    const float *bias = (const float *)view_data(&all->job->inputs[RNN_BIAS]);
    int64_t groups = divide_up(all->batch, MOST_SAMPLES), stride = all->gates * all->panel;
    float *spare = (float *)scratch, *gates = spare + all->panel;
    // Every other step goes backwards, and so starts with the weights that were read last.
    bool is_backwards = all->time % 2;
    for (int64_t i = begin; i < end; i++) {
        int64_t item = is_backwards ? begin + end - 1 - i : i, panel = item / groups,
                unit = panel * all->panel;
        int64_t first = item % groups * MOST_SAMPLES,
                samples = smaller(MOST_SAMPLES, all->batch - first);
        for (int64_t gate = 0; gate < all->gates; gate++) {
            int64_t units = smaller(all->panel, all->size - unit);
            PackedMatrix weights = packed_at(panel_weights(all, panel, gate), all->size, units);
            BlockProduct product = {
                samples,
                units,
                all->size,
                all->hidden + first * all->size,
                all->size,
                float_rows(weights.first, weights.width),
                gates + gate * all->panel,
                stride,
                {bias + gate * all->size + unit},
            };
            KERNELS(tile_loops)->multiply(&product, (Panels){0});
        }
        for (int64_t sample = 0; sample < samples; sample++)
            update_sample(all, first + sample, unit, gates + sample * stride, spare);
    }
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Recurrence all = recurrence_of(job, results);
    if (!job->is_weight_packed)
        reserve_workspace(prepared, weight_floats(&all) * (int64_t)sizeof(float));
    reserve_workspace(prepared, state_bytes(&all));
    reserve_scratch(prepared, item_count(&all), scratch_bytes(&all));
    return OK;
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    Recurrence all = recurrence_of(job, results);
    if (all.batch == 0) return OK;
    Workspace workspace = workspace_in(memory);
    if (job->is_weight_packed) {
        all.weights = (float *)view_data(all.weight);
    } else {
        all.weights = workspace_take(&workspace, weight_floats(&all) * (int64_t)sizeof(float));
        pack_weights(&all);
    }
    // The hidden state goes back and forth between two places, and ends in its result.
    float *states[2] = {(float *)view_data(&results[RNN_LAST_HIDDEN]),
                        workspace_take(&workspace, state_bytes(&all))};
    int64_t steps = results[RNN_OUTPUTS].shape.sizes[0];
    memcpy(states[steps % 2], view_data(&job->inputs[RNN_HIDDEN]), (size_t)state_bytes(&all));
    if (all.gates == LSTM_CELL)
        memcpy(view_data(&results[RNN_LAST_CELL]), view_data(&job->inputs[RNN_CELL]),
               (size_t)state_bytes(&all));

    int64_t cost =
        gemm_cost(smaller(all.batch, MOST_SAMPLES), all.gates * all.panel, all.size + 32) / 2;
    void *token = steps > LONG_WORK / cost / item_count(&all) ? begin_long_work() : NULL;
    for (int64_t left = steps; left > 0; left--) {
        all.time = ((const RecurrenceOptions *)job->options)->is_reverse ? left - 1 : steps - left;
        all.hidden = states[left % 2];
        all.next_hidden = states[(left - 1) % 2];
        parallel_for_in(workspace, scratch_bytes(&all), item_count(&all), cost, take_step, &all);
    }
    end_long_work(token);
    return OK;
}

static Status pack(const void *options, const View *weight, View *packed) {
    int64_t gates = ((const RecurrenceOptions *)options)->cell, panel = KERNELS(tile_loops)->panel;
    int64_t size = size_from_end(&weight->shape, 1);
    if (!shapes_equal(&weight->shape, &(Shape){2, {gates * size, size}})) return OK;
    Recurrence all = {.weight = weight,
                      .gates = gates,
                      .size = size,
                      .panel = panel,
                      .panels = divide_up(size, panel)};
    TRY(allocate_packed(packed, weight, weight_floats(&all)));
    all.weights = (float *)view_data(packed);
    pack_weights(&all);
    return OK;
}

const Routine recurrence_routine = {&recurrence_primitive, prepare, execute, pack};
