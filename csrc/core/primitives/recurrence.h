// The time loop of an LSTM or a GRU. What each step's input adds to the gates is known beforehand,
// and is one large product; this does the part that depends on the step before.
//
// inputs:  those projections [time, batch, gates * size], float32 with a contiguous last axis
//          the hidden weight [gates * size, size], float32 or a 16-bit float, with any strides
//          the hidden bias [gates * size], and the first hidden state [batch, size]
//          for an LSTM, the first cell state [batch, size]; all three contiguous float32
//          optionally contiguous int64 lengths [batch]: from there on, a sample keeps its states
// results: the outputs [time, batch, size], the last hidden state, and an LSTM's last cell state
#pragma once

#include "core/primitive.h"

// Each is its number of gates. An LSTM's admit, keep, propose and emit; a GRU's reset, keep and
// propose.
typedef enum { GRU_CELL = 3, LSTM_CELL = 4 } CellKind;

typedef struct {
    CellKind cell;
    bool is_reverse;
    bool is_batch_major; // in the outputs' memory
} RecurrenceOptions;

extern const Primitive recurrence_primitive;
enum { RNN_PROJECTIONS, RNN_WEIGHT, RNN_BIAS, RNN_HIDDEN, RNN_CELL, RNN_LENGTHS, RNN_INPUTS };
enum { RNN_OUTPUTS, RNN_LAST_HIDDEN, RNN_LAST_CELL };
