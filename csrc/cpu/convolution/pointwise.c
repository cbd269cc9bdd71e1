// With channels first, each image is weights times [channels, positions]. With channels last it is
// [positions, channels] times the transposed weights, and images that follow on are one product.
#include "cpu/convolution/convolution.h"

enum { FEWEST_POSITIONS = 128 }; // with fewer, a batch is better off in blocks of several images

static bool has_filters_last(const Convolution *conv) {
    return conv->positions == 1 || !has_dense_channels(conv->result);
}

bool suits_pointwise(const Convolution *conv) {
    const int64_t *sizes = conv->x->shape.sizes;
    if (!reads_in_place(&conv->depth, sizes[DEPTH_AXIS]) ||
        !reads_in_place(&conv->rows, sizes[ROW_AXIS]) ||
        !reads_in_place(&conv->columns, sizes[COLUMN_AXIS]) || !position_stride(conv->x))
        return false;
    if (has_filters_last(conv))
        return conv->result->strides[CHANNEL_AXIS] == 1 && position_stride(conv->result);
    return conv->images == 1 || conv->positions >= FEWEST_POSITIONS;
}

static int64_t images_per_product(const Convolution *conv) {
    bool merges = has_filters_last(conv) && images_follow_on(conv->x, conv->positions) &&
                  images_follow_on(conv->result, conv->positions);
    return merges ? conv->images : 1;
}

static Gemm product_at(const void *context, int64_t index) {
    const Convolution *conv = context;
    const View *x = conv->x, *result = conv->result;
    int64_t image = index / conv->groups, group = index % conv->groups,
            filter = group * conv->filters;
    const float *bias = conv->bias ? (const float *)conv->bias + filter : NULL;
    Matrix inputs = {view_data(x), x->strides[CHANNEL_AXIS], position_stride(x), DTYPE_FLOAT32};
    inputs.data += image * x->strides[IMAGE_AXIS] * (int64_t)sizeof(float);
    inputs = matrix_from(inputs, group * conv->channels, 0);
    float *c = (float *)view_data(result) + image * result->strides[IMAGE_AXIS] +
               filter * result->strides[CHANNEL_AXIS];
    Matrix weights = group_weights(conv, group);
    if (!has_filters_last(conv))
        return (Gemm){conv->filters,
                      conv->positions,
                      conv->channels,
                      weights,
                      inputs,
                      {0},
                      c,
                      result->strides[CHANNEL_AXIS],
                      {.by_row = bias},
                      conv->epilogue};

    if (conv->positions == 1) inputs.column_stride = x->strides[IMAGE_AXIS];
    int64_t c_stride = conv->positions == 1 ? result->strides[IMAGE_AXIS] : position_stride(result);
    return (Gemm){images_per_product(conv) * conv->positions,
                  conv->filters,
                  conv->channels,
                  transposed(inputs),
                  transposed(weights),
                  {0},
                  c,
                  c_stride,
                  {bias},
                  conv->epilogue};
}

Shares plan_pointwise(const Convolution *conv, Prepared *prepared) {
    Gemm like = product_at(conv, 0);
    return plan_shares(&like, false, conv->images / images_per_product(conv) * conv->groups,
                       prepared);
}

void run_pointwise(const Convolution *conv, const Shares *plan, Workspace workspace) {
    run_shares(plan, product_at, conv, workspace);
}
