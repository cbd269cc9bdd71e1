// What attention and the recurrent layers call, once they have put their tensors in order.
#include "python/functions/lists.h"

#include "functions/floats.h"
#include "functions/sequence.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

static Status py_attend(Call *call) {
    static const char *const names[] = {"query", "key", "value"};
    SCOPED_VIEWS(views);
    SCOPED_VIEW(result);
    AttentionOptions options;
    double scale;
    for (int i = 0; i < COUNT_OF(names); i++) TRY(parse_tensor(call->args[i], names[i], &views[i]));
    TRY(parse_optional_tensor(call->args[3], "attn_mask", &views[3]));
    TRY(parse_flag(call->args[4], &options.is_causal));
    TRY(parse_double(call->args[5], "scale", &scale));
    options.scale = (float)scale;
    TRY(attend(&views[0], &views[1], &views[2], &views[3], &options, &result));
    return tensor_wrap(&result, &call->result);
}

static Status py_run_cell(Call *call) {
    enum { REQUIRED = 6, TENSORS = 8 };
    SCOPED_VIEWS(views);
    SCOPED_VIEWS(results);
    SCOPED_OBJECT(tuple);
    for (int i = 0; i < TENSORS; i++)
        TRY((i < REQUIRED ? parse_tensor : parse_optional_tensor)(
            call->args[i], "each input, weight and state", &views[i]));
    CellTensors cell = {views[1], views[2], views[3], views[4], views[5], views[6], views[7]};
    RecurrenceOptions options = {is_given(&cell.cell) ? LSTM_CELL : GRU_CELL};
    TRY(parse_flag(call->args[TENSORS], &options.is_reverse));
    TRY(parse_flag(call->args[TENSORS + 1], &options.is_batch_major));
    TRY(run_cell(&views[0], &cell, &options, results));

    TRY(own(PyTuple_New(options.cell == LSTM_CELL ? 3 : 2), &tuple));
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple); i++) {
        PyObject *tensor;
        TRY(tensor_wrap(&results[i], &tensor));
        PyTuple_SET_ITEM(tuple, i, tensor);
    }
    return own(Py_NewRef(tuple), &call->result);
}

const FunctionSpec sequence_functions[] = {
    {"_attend", "query, key, value, attn_mask, is_causal, scale", py_attend, 0,
     "Attention over [batch, heads, length, size], in float32."},
    {"_run_cell",
     "x, weight_ih, weight_hh, bias_ih, bias_hh, hidden, cell, lengths, is_reverse, is_batch_major",
     py_run_cell, 0, "The outputs and last states of an LSTM, or without a cell state of a GRU."},
    {0},
};
