#include "core/primitives/recurrence.h"

#include "core/primitives/product.h"
#include "core/rearrange.h"

static bool is_dense(const View *view, DType dtype, Shape shape) {
    return is_given(view) && view->dtype == dtype && shapes_equal(&view->shape, &shape) &&
           view_is_contiguous(view);
}

static Status describe(const Job *job, View results[], int *count) {
    const RecurrenceOptions *options = job->options;
    const View *inputs = job->inputs, *projections = &inputs[RNN_PROJECTIONS],
               *weight = &inputs[RNN_WEIGHT];
    int64_t time = size_from_end(&projections->shape, 3),
            batch = size_from_end(&projections->shape, 2);
    int64_t size = size_from_end(&weight->shape, 1), width = options->cell * size;
    Shape state = {2, {batch, size}};
    bool suits = size > 0 && shapes_equal(&projections->shape, &(Shape){3, {time, batch, width}}) &&
                 projections->dtype == DTYPE_FLOAT32 && projections->strides[2] == 1 &&
                 shapes_equal(&weight->shape, &(Shape){2, {width, size}}) &&
                 is_product_dtype(weight->dtype) &&
                 is_dense(&inputs[RNN_BIAS], DTYPE_FLOAT32, (Shape){1, {width}}) &&
                 is_dense(&inputs[RNN_HIDDEN], DTYPE_FLOAT32, state) &&
                 (options->cell == GRU_CELL || is_dense(&inputs[RNN_CELL], DTYPE_FLOAT32, state)) &&
                 (!is_given(&inputs[RNN_LENGTHS]) ||
                  is_dense(&inputs[RNN_LENGTHS], DTYPE_INT64, (Shape){1, {batch}}));
    if (!suits)
        return fail(VALUE_ERROR, "the inputs, weights, states and lengths do not suit each other");

    Shape outputs =
        options->is_batch_major ? (Shape){3, {batch, time, size}} : (Shape){3, {time, batch, size}};
    TRY(outline_result(&results[RNN_OUTPUTS], DTYPE_FLOAT32, &outputs));
    if (options->is_batch_major) view_swap_axes(&results[RNN_OUTPUTS], 0, 1);
    *count = options->cell == LSTM_CELL ? 3 : 2;
    for (int i = RNN_LAST_HIDDEN; i < *count; i++)
        TRY(outline_result(&results[i], DTYPE_FLOAT32, &state));
    return OK;
}

const Primitive recurrence_primitive = {"a recurrent layer", describe};
