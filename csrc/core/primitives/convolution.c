#include "core/primitives/convolution.h"

// Within these limits, no position that a routine works out can overflow.
static bool is_modest(const Sweep *sweep) {
    const int64_t most = INT64_C(1) << 60;
    return sweep->taps >= 1 && sweep->stride >= 1 && sweep->dilation >= 1 && sweep->outputs >= 0 &&
           sweep->taps <= most / sweep->dilation && sweep->outputs <= most / sweep->stride &&
           sweep->stride <= INT32_MAX && sweep->dilation <= INT32_MAX &&
           magnitude(sweep->first) <= most;
}

static Status describe(const Job *job, View results[], int *count) {
    const ConvolutionOptions *options = job->options;
    const View *x = &job->inputs[CONV_X], *weight = &job->inputs[CONV_WEIGHT];
    const View *bias = &job->inputs[CONV_BIAS];
    Shape shape = {2 + SPATIAL_AXES, {x->shape.sizes[0], weight->shape.sizes[0]}};
    bool suits = x->shape.rank == shape.rank && weight->shape.rank == shape.rank &&
                 options->groups >= 1 && shape.sizes[1] % options->groups == 0 &&
                 x->shape.sizes[1] % options->groups == 0 &&
                 x->shape.sizes[1] / options->groups == weight->shape.sizes[1] &&
                 weight->shape.sizes[1] > 0 && view_is_contiguous(weight);
    suits &= x->dtype == DTYPE_FLOAT32 ? weight->dtype == x->dtype || dtype_is_half(weight->dtype)
                                       : weight->dtype == x->dtype && x->dtype == DTYPE_FLOAT64;
    suits &= !is_given(bias) || (bias->dtype == x->dtype && view_is_contiguous(bias) &&
                                 view_count(bias) == shape.sizes[1]);
    suits &= !job->is_weight_packed ||
             (x->dtype == DTYPE_FLOAT32 && options->channels_last &&
              (x->strides[1] == 1 || x->shape.sizes[1] == 1 || view_count(x) == 0));
    if (!suits) return fail(VALUE_ERROR, "the tensors are not laid out to be convolved");

    int64_t taps = 1;
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        const Sweep *sweep = &options->sweeps[axis];
        if (sweep->taps != weight->shape.sizes[2 + axis] || !is_modest(sweep) ||
            (taps *= sweep->taps) > 1 << 24)
            return fail(VALUE_ERROR, "a kernel, stride, dilation or padding is too large");
        shape.sizes[2 + axis] = sweep->outputs;
    }
    TRY(outline_images(results, x->dtype, &shape, options->channels_last));
    return check_epilogue(&options->epilogue, &job->inputs[CONV_RESIDUAL], results);
}

const Primitive convolution_primitive = {"convolution", describe};
