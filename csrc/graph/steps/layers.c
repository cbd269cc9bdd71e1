// Products, normalisations, attention and recurrent cells.
#include "graph/step.h"

#include "core/promotion.h"
#include "core/rearrange.h"
#include "functions/floats.h"
#include "functions/normalize.h"
#include "functions/sequence.h"

static Status softmax_step(StepCall *call) {
    const View *x = call->inputs;
    int axis;
    TRY(normalize_axis(call->options->axis, (int)larger(x->shape.rank, 1), &axis));
    return softmax_along(x, axis, x->dtype, call->options->logarithm, call->results);
}

static Status layer_norm_step(StepCall *call) {
    const View *x = call->inputs;
    int first;
    TRY(normalize_axis(call->options->axis, x->shape.rank, &first));
    Shape normalized = {0};
    for (int axis = first; axis < x->shape.rank; axis++)
        normalized.sizes[normalized.rank++] = x->shape.sizes[axis];
    return layer_norm_of(x, &normalized, &call->inputs[1], &call->inputs[2], call->options->epsilon,
                         call->results);
}

static void transpose_if(bool transposes, View *x) {
    if (transposes && x->shape.rank > 1) view_swap_axes(x, x->shape.rank - 2, x->shape.rank - 1);
}

static Status matmul_step(StepCall *call) {
    View *x = call->inputs, *y = &call->inputs[1];
    transpose_if(call->options->transpose_x, x);
    transpose_if(call->options->transpose_y, y);
    DType dtype = promote_dtypes(x->dtype, y->dtype);
    if (is_product_dtype(dtype)) return matmul(x, y, dtype, call->results);
    return fail(TYPE_ERROR, "a product of %s needs its dtype declared", dtype_name(dtype));
}

enum { LINEAR_X, LINEAR_WEIGHT, LINEAR_BIAS, LINEAR_RESIDUAL, LINEAR_INPUTS };

static Status linear_step(StepCall *call) {
    const View *in = call->inputs;
    LayerExtras extras = {call->options->epilogue, in[LINEAR_RESIDUAL], call->is_weight_packed};
    TRY(check_float(&in[LINEAR_X], "x"));
    SCOPED_VIEW(x);
    view_share(&x, &in[LINEAR_X]);
    if (!is_product_dtype(x.dtype)) TRY(view_convert(&x, view_device(&x), DTYPE_FLOAT32));
    return linear(&x, &in[LINEAR_WEIGHT], &in[LINEAR_BIAS], &extras, call->results);
}

static Status pack_linear_step(StepCall *call) {
    SCOPED_VIEW(packed);
    View *weight = &call->inputs[LINEAR_WEIGHT];
    if (is_given(weight)) TRY(pack_linear(weight, &packed));
    call->is_weight_packed = is_given(&packed);
    if (call->is_weight_packed) view_replace(weight, &packed);
    return OK;
}

static Status stretch_if_one(View *x, int back, int64_t size) {
    if (x->shape.rank < back || size_from_end(&x->shape, back) != 1) return OK;
    Shape shape = x->shape;
    shape.sizes[shape.rank - back] = size;
    return view_broadcast(x, &shape);
}

// It may stand for two products and a sum, which broadcast a lone head or a lone query.
static Status broadcast_like_products(View in[]) {
    enum { QUERIES = 2, HEADS = 3 };
    const Shape *mask = &in[ATTENTION_MASK].shape;
    int64_t heads = larger(size_from_end(&in[ATTENTION_KEY].shape, HEADS),
                           size_from_end(&in[ATTENTION_VALUE].shape, HEADS));
    for (int i = ATTENTION_QUERY; i <= ATTENTION_VALUE; i++)
        TRY(stretch_if_one(&in[i], HEADS, heads));
    TRY(stretch_if_one(&in[ATTENTION_QUERY], HEADS, size_from_end(mask, HEADS)));
    return stretch_if_one(&in[ATTENTION_QUERY], QUERIES, size_from_end(mask, QUERIES));
}

static Status attention_step(StepCall *call) {
    View *in = call->inputs;
    TRY(broadcast_like_products(in));
    AttentionOptions options = {(float)call->options->scale, call->options->is_causal};
    TRY(attend(&in[0], &in[1], &in[2], &in[3], &options, call->results));
    if (in->dtype == DTYPE_FLOAT32) return OK;
    return view_convert(call->results, view_device(in), in->dtype);
}

// An LSTM has a third result.
static CellKind cell_kind(const StepCall *call) {
    return call->result_count > RNN_LAST_CELL ? LSTM_CELL : GRU_CELL;
}

static Status cell_step(StepCall *call) {
    SCOPED_VIEWS(results);
    const View *in = call->inputs;
    CellTensors cell = {in[1], in[2], in[3], in[4], in[5], in[6], in[7], call->is_weight_packed};
    if (is_given(&cell.cell) != (cell_kind(call) == LSTM_CELL) || call->result_count > MAX_RESULTS)
        return fail(VALUE_ERROR, "its states and its %d results do not agree", call->result_count);
    TRY(run_cell(in, &cell, &(RecurrenceOptions){cell_kind(call), call->options->is_reverse},
                 results));
    for (int i = 0; i < call->result_count; i++) view_move(&call->results[i], &results[i]);
    return OK;
}

static Status pack_cell_step(StepCall *call) {
    SCOPED_VIEWS(packed);
    View *weights = call->inputs + 1;
    if (is_given(&weights[0]) && is_given(&weights[1]))
        TRY(pack_cell(weights, cell_kind(call), packed));
    call->is_weight_packed = is_given(packed);
    for (int i = 0; i < 2 && call->is_weight_packed; i++) view_replace(&weights[i], &packed[i]);
    return OK;
}

const StepKind layer_steps[] = {
    {"softmax", softmax_step, 1, 0, 1},
    {"layer_norm", layer_norm_step, 3, 2, 1},
    {"matmul", matmul_step, 2, 0, 1},
    {"linear", linear_step, LINEAR_INPUTS, 2, 1, .pack = pack_linear_step},
    {"attention", attention_step, 4, 1, 1},
    {"cell", cell_step, 8, 2, ANY_COUNT, .pack = pack_cell_step},
    {0},
};
