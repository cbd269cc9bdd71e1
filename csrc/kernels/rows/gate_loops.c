#include "kernels/rows/gate_loops.h"

#include "ops/bodies.h"

ALWAYS_INLINE float gate(const GateRow *row, int64_t number, int64_t i) {
    return row->from_input[number * row->input_stride + i] +
           row->from_hidden[number * row->hidden_stride + i];
}

static void lstm(const GateRow *shared) {
    GateRow row = *shared;
    VECTORIZE
    for (int64_t i = 0; i < row.count; i++) {
        float admit = sigmoid_Float32(gate(&row, 0, i)), keep = sigmoid_Float32(gate(&row, 1, i));
        float cell = keep * row.state[i] + admit * tanh_Float32(gate(&row, 2, i));
        row.new_cell[i] = cell;
        row.output[i] = sigmoid_Float32(gate(&row, 3, i)) * tanh_Float32(cell);
    }
}

static void gru(const GateRow *shared) {
    GateRow row = *shared;
    VECTORIZE
    for (int64_t i = 0; i < row.count; i++) {
        float reset = sigmoid_Float32(gate(&row, 0, i)), keep = sigmoid_Float32(gate(&row, 1, i));
        float proposal = row.from_input[2 * row.input_stride + i] +
                         reset * row.from_hidden[2 * row.hidden_stride + i];
        row.output[i] = lerp_Float32(tanh_Float32(proposal), row.state[i], keep);
    }
}

const GateLoops THIS_SET(gate_loops) = {lstm, gru};
