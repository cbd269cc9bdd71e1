// Convolutions, pooling and interpolation, of [batch, channels, ...] in either order of memory.
#include "graph/step.h"

#include "core/rearrange.h"
#include "functions/conversion.h"
#include "functions/floats.h"

#include <inttypes.h>

static Status count_spatial_axes(const View *x, int *axes) {
    *axes = x->shape.rank - 2;
    if (*axes >= 1 && *axes <= SPATIAL_AXES) return OK;
    return fail(VALUE_ERROR, "shape %s must have 3 to 5 axes", shape_text(&x->shape).text);
}

static Status take_per_axis(const Shape *given, const char *name, int count, int64_t lowest,
                            int64_t values[]) {
    bool suits = given->rank == count;
    for (int i = 0; suits && i < count; i++) {
        values[i] = given->sizes[i];
        suits = values[i] >= lowest && values[i] <= INT32_MAX;
    }
    if (suits) return OK;
    return fail(VALUE_ERROR,
                "%s must be %d integers of at least %" PRId64 " and below 2**31, not %s", name,
                count, lowest, shape_text(given).text);
}

static Status read_sizes(const View *given, int axes, int64_t sizes[]) {
    Shape listed;
    TRY(read_integers(given, "the sizes", &listed));
    return take_per_axis(&listed, "the sizes", axes, 1, sizes);
}

static Status take_padding(const Options *options, int axes, Padding *padding) {
    int64_t amounts[2 * SPATIAL_AXES] = {0};
    *padding = (Padding){options->pads_same};
    if (!options->pads_same)
        TRY(take_per_axis(&options->padding, "the padding", 2 * axes, 0, amounts));
    for (int64_t axis = 0; axis < SPATIAL_AXES; axis++) {
        padding->before[axis] = amounts[2 * axis];
        padding->after[axis] = amounts[2 * axis + 1];
    }
    return OK;
}

static Status take_convolving(const StepCall *call, Convolving *how) {
    const Options *options = call->options;
    *how = (Convolving){.channels_last = options->channels_last, .groups = options->groups};
    TRY(count_spatial_axes(call->inputs, &how->axes));
    TRY(take_per_axis(&options->strides, "the strides", how->axes, 1, how->strides));
    TRY(take_per_axis(&options->dilations, "the dilations", how->axes, 1, how->dilations));
    return take_padding(options, how->axes, &how->padding);
}

// Gives x the order of axes that the convolution is told it has.
static Status turn_for(const Convolving *how, View *x) {
    if (!how->channels_last || x->shape.rank == 0) return OK;
    while (x->shape.rank < how->axes + 2) TRY(view_insert_axis(x, 0, 1));
    view_move_axis(x, x->shape.rank - how->axes - 1, x->shape.rank - 1);
    return OK;
}

static void turn_back(const Convolving *how, View *result) {
    int last = result->shape.rank - 1;
    if (how->channels_last) view_move_axis(result, last, last - how->axes);
}

static Status conv_step(StepCall *call) {
    View *in = call->inputs, *x = &in[CONV_X];
    Convolving how;
    TRY(take_convolving(call, &how));
    TRY(check_float(x, "x"));
    TRY(turn_for(&how, x));
    TRY(turn_for(&how, &in[CONV_RESIDUAL]));
    if (call->is_weight_packed && (x->dtype != DTYPE_FLOAT32 || x->strides[how.axes + 1] != 1))
        TRY(view_convert(x, view_device(x), DTYPE_FLOAT32));
    LayerExtras extras = {call->options->epilogue, in[CONV_RESIDUAL], call->is_weight_packed};
    TRY(convolve(x, &in[CONV_WEIGHT], &in[CONV_BIAS], &how, &extras, call->results));
    turn_back(&how, call->results);
    return OK;
}

static Status pack_conv_step(StepCall *call) {
    SCOPED_VIEW(packed);
    View *weight = &call->inputs[CONV_WEIGHT];
    if (is_given(weight) && call->options->channels_last)
        TRY(pack_convolution(weight, call->options->groups, &packed));
    call->is_weight_packed = is_given(&packed);
    if (call->is_weight_packed) view_replace(weight, &packed);
    return OK;
}

static Status conv_transpose_step(StepCall *call) {
    View *in = call->inputs, *size = &in[3];
    Convolving how;
    TRY(take_convolving(call, &how));
    if (is_given(size))
        TRY(read_sizes(size, how.axes, how.output_size));
    else
        TRY(take_per_axis(&call->options->output_padding, "the output padding", how.axes, 0,
                          how.output_padding));
    TRY(turn_for(&how, &in[CONV_X]));
    TRY(convolve_transposed(&in[CONV_X], &in[CONV_WEIGHT], &in[CONV_BIAS], &how, call->results));
    turn_back(&how, call->results);
    return apply_epilogue_apart(&(LayerExtras){call->options->epilogue}, call->results);
}

static const char *const pool_ways[] = {
    [POOL_MAXIMUM] = "max", [POOL_MEAN] = "mean", [POOL_PADDED_MEAN] = "padded_mean", NULL};

static Status pool_step(StepCall *call) {
    const Options *options = call->options;
    SlidingWindows windows = {.ceil_mode = options->ceil_mode};
    int axes;
    TRY(count_spatial_axes(call->inputs, &axes));
    TRY(take_per_axis(&options->kernel, "the kernel", axes, 1, windows.kernel));
    TRY(take_per_axis(&options->strides, "the strides", axes, 1, windows.stride));
    TRY(take_padding(options, axes, &windows.padding));
    return sliding_pool(&(Images){*call->inputs}, (Statistic)options->how, &windows, 0,
                        call->results, NULL);
}

// One window is one thread's work. Pooled first, rows are shared out, each to the core that made
// it.
static Status pool_each_row(View *x, Statistic statistic) {
    enum { WORTH_SHARING = 32 << 10 };
    const int64_t *sizes = x->shape.sizes;
    if (x->dtype != DTYPE_FLOAT32 || !has_channels_inside(x) || sizes[3] < 8 ||
        sizes[1] * sizes[2] * sizes[3] < WORTH_SHARING)
        return OK;
    SCOPED_VIEW(rows);
    TRY(adaptive_pool(&(Images){*x}, statistic, (int64_t[]){sizes[2], 1}, &rows, NULL));
    view_replace(x, &rows);
    return OK;
}

static Status adaptive_pool_step(StepCall *call) {
    int64_t counts[SPATIAL_AXES];
    int axes;
    TRY(count_spatial_axes(call->inputs, &axes));
    TRY(read_sizes(&call->inputs[1], axes, counts));
    Statistic statistic = (Statistic)call->options->how;
    if (axes == 2 && counts[0] * counts[1] == 1) TRY(pool_each_row(call->inputs, statistic));
    return adaptive_pool(&(Images){*call->inputs}, statistic, counts, call->results, NULL);
}

// A size is the float32 product, as in Paddle.
static Status read_scales(const View *given, const Images *x, Resizing *resizing) {
    SCOPED_VIEW(dense);
    int axes = spatial_rank(x);
    TRY(view_contiguous(&dense, given, &host_device, DTYPE_FLOAT32));
    bool suits = view_count(given) == axes || view_count(given) == 1;
    for (int axis = 0; suits && axis < axes; axis++) {
        float scale = ((const float *)view_data(&dense))[axis % view_count(given)];
        float count = (float)spatial_sizes(x)[axis] * scale;
        suits = count >= 1 && count < 0x1p31F;
        resizing->scales[axis] = scale;
        resizing->counts[axis] = suits ? (int64_t)count : 0;
    }
    if (suits) return OK;
    return fail(VALUE_ERROR, "the scales cannot resize shape %s", shape_text(&x->view.shape).text);
}

static const char *const resize_ways[] = {
    [RESIZE_NEAREST] = "nearest", [RESIZE_LINEAR] = "linear", [RESIZE_CUBIC] = "cubic", NULL};

static Status resize_step(StepCall *call) {
    const View *sizes = &call->inputs[1], *scales = &call->inputs[2];
    Images x = {*call->inputs};
    Resizing resizing = {(Interpolation)call->options->how,
                         .alignment = (Alignment)call->options->alignment};
    int axes;
    TRY(count_spatial_axes(&x.view, &axes));
    if (is_given(scales)) TRY(read_scales(scales, &x, &resizing));
    if (is_given(sizes)) TRY(read_sizes(sizes, axes, resizing.counts));
    bool suits = resizing.interpolation != RESIZE_CUBIC || axes == 2;
    for (int axis = 0; axis < axes; axis++)
        suits &= spatial_sizes(&x)[axis] > 0 && resizing.counts[axis] > 0;
    if (!suits) return fail(VALUE_ERROR, "cannot resize shape %s", shape_text(&x.view.shape).text);
    return resize(&(Work){0}, &x, &resizing, call->results);
}

const StepKind image_steps[] = {
    {"conv", conv_step, CONV_INPUTS, 2, 1, .pack = pack_conv_step},
    {"conv_transpose", conv_transpose_step, 4, 2, 1},
    {"pool", pool_step, 1, 0, 1, pool_ways},
    {"adaptive_pool", adaptive_pool_step, 2, 0, 1, pool_ways},
    {"resize", resize_step, 3, 2, 1, resize_ways},
    {0},
};
