// The layers that run along a sequence: attention, and recurrent cells. Both compute in float32.
#pragma once

#include "core/primitives/attention.h"
#include "core/primitives/recurrence.h"

// Over [batch, heads, length, size], where a batch of 1 and the mask broadcast. The mask may have
// no storage.
Status attend(const View *query, const View *key, const View *value, const View *mask,
              const AttentionOptions *options, View *result);

// All but the cell state and the lengths have storage.
typedef struct {
    View input_weight, hidden_weight, input_bias, hidden_bias;
    View hidden, cell, lengths;
    bool are_weights_packed; // by pack_cell
} CellTensors;

// x and the outputs are [time, batch, size], or have the batch first. Gives the results of
// recurrence_primitive, in the dtype of x.
Status run_cell(const View *x, const CellTensors *cell, const RecurrenceOptions *options,
                View results[]);

// Packs the input weight and the hidden weight, or neither; see pack_weight.
Status pack_cell(const View weights[2], CellKind cell, View packed[2]);
