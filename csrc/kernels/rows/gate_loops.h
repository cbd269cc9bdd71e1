// One step of a recurrent cell, for some of the units of one sample.
#pragma once

#include "kernels/dispatch.h"

// The gates follow each other at the strides given.
typedef struct {
    int64_t count;
    const float *from_input, *from_hidden;
    int64_t input_stride, hidden_stride;
    const float *state; // an LSTM's cell, or a GRU's last output
    float *new_cell;    // of an LSTM; it may be `state`
    float *output;
} GateRow;

typedef struct {
    void (*lstm)(const GateRow *row);
    void (*gru)(const GateRow *row);
} GateLoops;

DECLARE_KERNELS(GateLoops, gate_loops);
