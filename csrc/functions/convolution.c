#include "functions/convolution.h"

#include "core/rearrange.h"
#include "functions/floats.h"

#include <inttypes.h>

// A call's tensors as the primitive takes them: three spatial axes, after the channels.
typedef struct {
    View *inputs;
    ConvolutionOptions options; // the sweeps lack their outputs
    int64_t filters, after[SPATIAL_AXES];
} Operands;

static Status check_filters(const View *x, const View *weight, const View *bias, int64_t groups,
                            bool is_transposed, int64_t *filters) {
    const int64_t *sizes = weight->shape.sizes;
    int64_t spread;
    if (groups < 1 || weight->shape.rank != x->shape.rank || sizes[0] % groups != 0 ||
        __builtin_mul_overflow(sizes[1], groups, &spread))
        return fail(VALUE_ERROR, "a weight of shape %s does not suit %" PRId64 " groups",
                    shape_text(&weight->shape).text, groups);
    int64_t channels = is_transposed ? sizes[0] : spread;
    *filters = is_transposed ? spread : sizes[0];
    if (x->shape.sizes[1] != channels)
        return fail(VALUE_ERROR,
                    "a weight of shape %s in %" PRId64 " groups takes %" PRId64
                    " channels, but x has %" PRId64,
                    shape_text(&weight->shape).text, groups, channels, x->shape.sizes[1]);
    if (!is_given(bias)) return OK;
    TRY(check_float(bias, "bias"));
    if (view_count(bias) != *filters)
        return fail(VALUE_ERROR, "a bias of shape %s does not suit %" PRId64 " channels",
                    shape_text(&bias->shape).text, *filters);
    return OK;
}

static Status add_unit_axes(View *view) {
    while (view->shape.rank < 2 + SPATIAL_AXES) TRY(view_insert_axis(view, 2, 1));
    return OK;
}

// Paddle drops the dilation under "SAME", and weights trained with it depend on that.
static void set_sweeps(Operands *operands, const Convolving *how) {
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        int given = axis - (SPATIAL_AXES - how->axes);
        Sweep *sweep = &operands->options.sweeps[axis];
        *sweep = (Sweep){operands->inputs[CONV_WEIGHT].shape.sizes[2 + axis], 1, 1};
        operands->after[axis] = 0;
        if (given < 0) continue;
        sweep->stride = how->strides[given];
        if (how->padding.is_same) {
            int64_t size = operands->inputs[CONV_X].shape.sizes[2 + axis];
            int64_t total = same_padding(size, sweep->taps, sweep->stride);
            sweep->first = -(total / 2);
            operands->after[axis] = total - total / 2;
        } else {
            sweep->dilation = how->dilations[given];
            sweep->first = -how->padding.before[given];
            operands->after[axis] = how->padding.after[given];
        }
    }
}

// Past this many terms, the error of the CPU's float32 kernels would keep growing with their
// number.
enum { LONGEST_FLOAT32_SUM = 1 << 16 };

static int64_t terms_per_output(const View *weight, const Convolving *how, bool is_transposed) {
    if (weight->shape.rank < 2 || view_count(weight) == 0) return 0;
    int64_t filters = weight->shape.sizes[is_transposed ? 1 : 0];
    return view_count(weight) / filters / (is_transposed ? larger(how->groups, 1) : 1);
}

static Status take_operands(const View *given, const View *weight, const View *bias,
                            const Convolving *how, bool is_transposed, Operands *operands) {
    TRY(check_float(given, "x"));
    TRY(check_float(weight, "weight"));
    if (given->shape.rank != how->axes + 2)
        return fail(VALUE_ERROR, "x must have %d axes, but its shape is %s", how->axes + 2,
                    shape_text(&given->shape).text);
    TRY(require_routine(view_device(given), &convolution_primitive));
    View *x = &operands->inputs[CONV_X];
    DType wide = wide_float(layer_dtype(given, weight));
    if (view_is_on_host(given) &&
        terms_per_output(weight, how, is_transposed) > LONGEST_FLOAT32_SUM)
        wide = DTYPE_FLOAT64;
    view_share(x, given);
    if (x->dtype != wide) TRY(view_convert(x, view_device(x), wide));
    if (how->channels_last) view_move_axis(x, how->axes + 1, 1);
    TRY(check_filters(x, weight, bias, how->groups, is_transposed, &operands->filters));

    // A dense weight is widened as it is read. A depthwise one is too small for that to pay.
    bool stays_narrow = wide == DTYPE_FLOAT32 && weight->shape.sizes[is_transposed ? 0 : 1] >
                                                     (is_transposed ? how->groups : 1);
    TRY(dense_as(&operands->inputs[CONV_WEIGHT], weight, stays_narrow ? weight->dtype : wide));
    TRY(dense_as(&operands->inputs[CONV_BIAS], bias, wide));
    TRY(add_unit_axes(x));
    TRY(add_unit_axes(&operands->inputs[CONV_WEIGHT]));
    operands->options =
        (ConvolutionOptions){.groups = how->groups, .channels_last = how->channels_last};
    set_sweeps(operands, how);
    return OK;
}

static ShapeText spatial_text(const View *view, int axes) {
    Shape sizes = {axes};
    memcpy(sizes.sizes, view->shape.sizes + 2 + SPATIAL_AXES - axes,
           (size_t)axes * sizeof(int64_t));
    return shape_text(&sizes);
}

// For outputs that no input reaches.
static Status fill_with_bias(const View *result, const View *bias) {
    if (!is_given(bias)) return view_fill(result, integer_scalar(0));
    View by_channel = *bias;
    by_channel.shape = (Shape){1 + SPATIAL_AXES, {view_count(bias), 1, 1, 1}};
    view_set_contiguous_strides(&by_channel);
    return view_assign(result, &by_channel);
}

static Status allocate_result(const Operands *operands, const int64_t sizes[], View *result) {
    const View *x = &operands->inputs[CONV_X];
    Shape shape = {2 + SPATIAL_AXES,
                   {x->shape.sizes[0], operands->filters, sizes[0], sizes[1], sizes[2]}};
    TRY(outline_images(result, x->dtype, &shape, operands->options.channels_last));
    return storage_allocate(view_device(x), (size_t)(view_count(result) * dtype_size(x->dtype)),
                            &result->storage);
}

static Status in_callers_form(View *result, const Convolving *how, DType dtype) {
    while (result->shape.rank > 2 + how->axes) view_remove_axis(result, 2);
    if (how->channels_last) view_move_axis(result, 1, how->axes + 1);
    return view_convert(result, view_device(result), dtype);
}

// It has the shape of the result.
static Status take_residual(View *residual, const View *given, const Convolving *how) {
    if (!is_given(given)) return OK;
    TRY(dense_as(residual, given, DTYPE_FLOAT32));
    if (how->channels_last) view_move_axis(residual, how->axes + 1, 1);
    return add_unit_axes(residual);
}

static Shape callers_shape(const Operands *operands, const Convolving *how, const int64_t sizes[]) {
    Shape shape = {2 + how->axes, {operands->inputs[CONV_X].shape.sizes[0]}};
    shape.sizes[how->channels_last ? how->axes + 1 : 1] = operands->filters;
    memcpy(shape.sizes + (how->channels_last ? 1 : 2), sizes + SPATIAL_AXES - how->axes,
           (size_t)how->axes * sizeof(int64_t));
    return shape;
}

Status pack_convolution(const View *weight, int64_t groups, View *packed) {
    SCOPED_VIEW(dense);
    int rank = weight->shape.rank;
    if (rank < 3 || rank > 4 || groups < 1 || weight->shape.sizes[0] % groups != 0 ||
        terms_per_output(weight, NULL, false) > LONGEST_FLOAT32_SUM)
        return OK;
    TRY(view_contiguous(&dense, weight, view_device(weight), weight->dtype));
    TRY(add_unit_axes(&dense));
    ConvolutionOptions options = {.groups = groups};
    for (int axis = 0; axis < SPATIAL_AXES; axis++)
        options.sweeps[axis].taps = dense.shape.sizes[2 + axis];
    TRY(pack_weight(&convolution_primitive, &options, &dense, packed));
    while (is_given(packed) && packed->shape.rank > rank) view_remove_axis(packed, 2);
    return OK;
}

Status convolve(const View *x, const View *weight, const View *bias, const Convolving *how,
                const LayerExtras *extras, View *result) {
    SCOPED_VIEWS(inputs);
    Operands operands = {inputs};
    int64_t sizes[SPATIAL_AXES];
    TRY(take_operands(x, weight, bias, how, false, &operands));
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        Sweep *sweep = &operands.options.sweeps[axis];
        int64_t last =
            inputs[CONV_X].shape.sizes[2 + axis] - sweep->first + operands.after[axis] - 1;
        if (sweep->taps < 1 || last < 0 || sweep->taps - 1 > last / sweep->dilation)
            return fail(VALUE_ERROR, "a kernel of %s does not fit a padded input of %s",
                        spatial_text(&inputs[CONV_WEIGHT], how->axes).text,
                        spatial_text(&inputs[CONV_X], how->axes).text);
        sizes[axis] = sweep->outputs =
            (last - (sweep->taps - 1) * sweep->dilation) / sweep->stride + 1;
    }
    Shape shape = callers_shape(&operands, how, sizes);
    DType dtype = layer_dtype(x, weight);
    bool is_fused = view_count(weight) > 0 && inputs[CONV_X].dtype == DTYPE_FLOAT32 &&
                    epilogue_suits(extras, dtype, &shape);
    if (is_fused) {
        operands.options.epilogue = extras->epilogue;
        TRY(take_residual(&inputs[CONV_RESIDUAL], &extras->residual, how));
    }
    if (view_count(weight) == 0) {
        TRY(allocate_result(&operands, sizes, result));
        TRY(fill_with_bias(result, &inputs[CONV_BIAS]));
    } else {
        TRY(job_run(&(Job){&convolution_primitive, &operands.options, inputs, CONV_INPUTS,
                           extras->is_weight_packed},
                    result));
    }
    TRY(in_callers_form(result, how, dtype));
    return is_fused ? OK : apply_epilogue_apart(extras, result);
}

// In a transpose, tap t of input i reaches output first + i * stride + t * dilation. Outputs that
// are a stride apart are reached by the same taps, and so are an ordinary convolution with those
// taps reversed. These are the outputs that one of the first few taps reaches.
typedef struct {
    Sweep sweep;
    int64_t first_output, last_tap, tap_step;
} Phase;

// After this many taps, the outputs that they reach repeat.
static int64_t tap_period(const Sweep *sweep) {
    int64_t a = sweep->stride, b = sweep->dilation;
    for (int64_t rest; b != 0; a = b, b = rest) rest = a % b;
    return sweep->stride / a;
}

static Phase phase_of_tap(const Sweep *sweep, int64_t tap, int64_t size) {
    int64_t period = tap_period(sweep), stride = sweep->stride;
    int64_t taps = divide_up(sweep->taps - tap, period), last_tap = tap + (taps - 1) * period;
    int64_t reach = sweep->first + last_tap * sweep->dilation,
            output = (reach % stride + stride) % stride;
    Sweep own = {taps, 1, period * sweep->dilation / stride, (output - reach) / stride,
                 divide_up(larger(size - output, 0), stride)};
    return (Phase){own, output, last_tap, -period};
}

// From [groups * channels, filters, ...] to [groups * filters, channels, ...], with the channels
// last in memory: that is a plain transposition, and each tap is then a matrix of dense rows.
static Status turn_weight(View *weight, int64_t groups) {
    Shape shape = weight->shape;
    int64_t channels = shape.sizes[0] / groups, filters = shape.sizes[1] * groups;
    TRY(view_reshape(weight, &(Shape){3, {groups, channels, view_count(weight) / shape.sizes[0]}}));
    view_swap_axes(weight, 1, 2);
    TRY(view_convert(weight, view_device(weight), weight->dtype));
    TRY(view_reshape(
        weight, &(Shape){5, {filters, shape.sizes[2], shape.sizes[3], shape.sizes[4], channels}}));
    view_move_axis(weight, 4, 1);
    return OK;
}

// A copy runs along the last axis of its target. With few taps, one for each tap is quicker.
static Status dense_filters(View *dense, const View *weight) {
    enum { FEW_TAPS = 9 };
    const int64_t *sizes = weight->shape.sizes;
    int64_t taps = sizes[2] * sizes[3] * sizes[4];
    if (taps > FEW_TAPS) return dense_as(dense, weight, weight->dtype);
    TRY(view_allocate(dense, view_device(weight), weight->dtype, &weight->shape));
    for (int64_t tap = 0; tap < taps; tap++) {
        View to = *dense, from = *weight;
        for (int64_t axis = 4, rest = tap; axis >= 2; rest /= sizes[axis--]) {
            view_select(&to, (int)axis, rest % sizes[axis]);
            view_select(&from, (int)axis, rest % sizes[axis]);
        }
        TRY(view_assign(&to, &from));
    }
    return OK;
}

static Status run_phase(const Operands *operands, const int64_t taps[], const View *result) {
    SCOPED_VIEW(filters);
    ConvolutionOptions options = operands->options;
    View part = *result, weight = operands->inputs[CONV_WEIGHT];
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        const Sweep *whole = &operands->options.sweeps[axis];
        Phase phase = phase_of_tap(whole, taps[axis], result->shape.sizes[2 + axis]);
        if (phase.sweep.outputs == 0) return OK;
        options.sweeps[axis] = phase.sweep;
        view_slice(&part, 2 + axis, phase.first_output, phase.sweep.outputs, whole->stride);
        view_slice(&weight, 2 + axis, phase.last_tap, phase.sweep.taps, phase.tap_step);
    }
    TRY(dense_filters(&filters, &weight));
    View inputs[CONV_INPUTS] = {operands->inputs[CONV_X], filters, operands->inputs[CONV_BIAS]};
    return job_run_into(&(Job){&convolution_primitive, &options, inputs, CONV_INPUTS}, &part);
}

static Status transposed_sizes(const Operands *operands, const Convolving *how, int64_t sizes[]) {
    const View *x = &operands->inputs[CONV_X];
    Shape wanted = {how->axes};
    bool is_possible = true;
    for (int given = 0, axis = SPATIAL_AXES - how->axes; given < how->axes; given++, axis++) {
        const Sweep *sweep = &operands->options.sweeps[axis];
        if (x->shape.sizes[2 + axis] > INT64_MAX / 4 / sweep->stride ||
            sweep->taps > INT64_MAX / 4 / sweep->dilation)
            return fail(VALUE_ERROR, "a stride or dilation is too large");
        int64_t least = (x->shape.sizes[2 + axis] - 1) * sweep->stride +
                        (sweep->taps - 1) * sweep->dilation + 1 + sweep->first -
                        operands->after[axis];
        int64_t size =
            how->output_size[given] ? how->output_size[given] : least + how->output_padding[given];
        is_possible &=
            size >= 1 && size >= least && size - least < larger(sweep->stride, sweep->dilation);
        sizes[axis] = wanted.sizes[given] = size;
    }
    if (is_possible) return OK;
    return fail(VALUE_ERROR, "an input of %s cannot give an output of %s",
                spatial_text(x, how->axes).text, shape_text(&wanted).text);
}

Status convolve_transposed(const View *x, const View *weight, const View *bias,
                           const Convolving *how, View *result) {
    SCOPED_VIEWS(inputs);
    Operands operands = {inputs};
    int64_t sizes[SPATIAL_AXES] = {1, 1, 1}, phases[SPATIAL_AXES], taps[SPATIAL_AXES];
    TRY(take_operands(x, weight, bias, how, true, &operands));
    TRY(transposed_sizes(&operands, how, sizes));
    TRY(allocate_result(&operands, sizes, result));

    bool reaches_all = view_count(weight) > 0;
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        const Sweep *sweep = &operands.options.sweeps[axis];
        phases[axis] = view_count(weight) > 0 ? smaller(tap_period(sweep), sweep->taps) : 0;
        reaches_all &= phases[axis] == sweep->stride;
    }
    if (view_count(weight) > 0) TRY(turn_weight(&inputs[CONV_WEIGHT], how->groups));
    if (!reaches_all) TRY(fill_with_bias(result, &inputs[CONV_BIAS]));
    for (taps[0] = 0; taps[0] < phases[0]; taps[0]++)
        for (taps[1] = 0; taps[1] < phases[1]; taps[1]++)
            for (taps[2] = 0; taps[2] < phases[2]; taps[2]++)
                TRY(run_phase(&operands, taps, result));
    return in_callers_form(result, how, layer_dtype(x, weight));
}
