#include "functions/sequence.h"

#include "core/rearrange.h"
#include "functions/floats.h"
#include "functions/product.h"

// Only the last axis is ever written out; the others stay broadcast.
static Status take_mask(View *mask, const View *given, const Shape *scores) {
    View rows = *given;
    TRY(view_broadcast(&rows, scores));
    DType dtype = given->dtype == DTYPE_BOOL ? DTYPE_BOOL : DTYPE_FLOAT32;
    if (rows.dtype == dtype && rows.strides[3] == 1) {
        view_share(mask, &rows);
        return OK;
    }
    for (int axis = 0; axis < 3; axis++)
        if (rows.strides[axis] == 0) rows.shape.sizes[axis] = smaller(rows.shape.sizes[axis], 1);
    TRY(view_copy(mask, &rows, view_device(given), dtype));
    return view_broadcast(mask, scores);
}

Status attend(const View *query, const View *key, const View *value, const View *mask,
              const AttentionOptions *options, View *result) {
    SCOPED_VIEW(rows);
    View inputs[ATTENTION_INPUTS] = {*query, *key, *value};
    Shape batch = {1, {is_given(mask) ? size_from_end(&mask->shape, 4) : 1}};
    for (int i = ATTENTION_QUERY; i <= ATTENTION_VALUE; i++) {
        if (inputs[i].shape.rank != 4)
            return fail(VALUE_ERROR, "shape %s must have four axes",
                        shape_text(&inputs[i].shape).text);
        TRY(shape_broadcast(&batch, &(Shape){1, {inputs[i].shape.sizes[0]}}));
    }
    for (int i = ATTENTION_QUERY; i <= ATTENTION_VALUE; i++) {
        Shape shape = inputs[i].shape;
        shape.sizes[0] = batch.sizes[0];
        TRY(view_broadcast(&inputs[i], &shape));
    }
    Shape scores = inputs[ATTENTION_QUERY].shape;
    scores.sizes[3] = key->shape.sizes[2];
    if (is_given(mask)) TRY(take_mask(&rows, mask, &scores));
    inputs[ATTENTION_MASK] = rows;
    return job_run(&(Job){&attention_primitive, options, inputs, ATTENTION_INPUTS}, result);
}

static Status project(const View *x, const CellTensors *cell, View *projections) {
    SCOPED_VIEW(wide);
    View weight = cell->input_weight;
    if (x->shape.rank != 3 || weight.shape.rank != 2)
        return fail(VALUE_ERROR, "inputs of shape %s do not suit a weight of shape %s",
                    shape_text(&x->shape).text, shape_text(&weight.shape).text);
    view_swap_axes(&weight, 0, 1);
    TRY(dense_as(&wide, x, DTYPE_FLOAT32));
    return linear(&wide, &weight, &cell->input_bias,
                  &(LayerExtras){.is_weight_packed = cell->are_weights_packed}, projections);
}

Status run_cell(const View *x, const CellTensors *cell, const RecurrenceOptions *options,
                View results[]) {
    SCOPED_VIEWS(inputs);
    TRY(project(x, cell, &inputs[RNN_PROJECTIONS]));
    if (options->is_batch_major) view_swap_axes(&inputs[RNN_PROJECTIONS], 0, 1);
    view_share(&inputs[RNN_WEIGHT], &cell->hidden_weight);
    TRY(dense_as(&inputs[RNN_BIAS], &cell->hidden_bias, DTYPE_FLOAT32));
    TRY(dense_as(&inputs[RNN_HIDDEN], &cell->hidden, DTYPE_FLOAT32));
    TRY(dense_as(&inputs[RNN_CELL], &cell->cell, DTYPE_FLOAT32));
    TRY(dense_as(&inputs[RNN_LENGTHS], &cell->lengths, DTYPE_INT64));
    TRY(job_run(
        &(Job){&recurrence_primitive, options, inputs, RNN_INPUTS, cell->are_weights_packed},
        results));
    if (options->is_batch_major) view_swap_axes(&results[RNN_OUTPUTS], 0, 1);
    for (int i = 0; i < MAX_RESULTS && is_given(&results[i]); i++)
        TRY(view_convert(&results[i], view_device(x), x->dtype));
    return OK;
}

Status pack_cell(const View weights[2], CellKind cell, View packed[2]) {
    View turned = weights[0];
    if (turned.shape.rank != 2) return OK;
    view_swap_axes(&turned, 0, 1);
    TRY(pack_linear(&turned, &packed[0]));
    if (!is_given(&packed[0])) return OK;
    view_swap_axes(&packed[0], 0, 1);
    TRY(pack_weight(&recurrence_primitive, &(RecurrenceOptions){cell}, &weights[1], &packed[1]));
    if (!is_given(&packed[1])) view_release(&packed[0]);
    return OK;
}
