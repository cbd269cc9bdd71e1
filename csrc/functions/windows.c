#include "functions/windows.h"

#include "core/rearrange.h"
#include "functions/conversion.h"
#include "functions/floats.h"
#include "functions/gather.h"

// Converts [batch, channels, ...] to a dtype, and leaves it dense with its channels where asked.
static Status convert_images(View *x, DType dtype, bool channels_last) {
    int last = x->shape.rank - 1;
    if (channels_last) view_move_axis(x, 1, last);
    TRY(view_convert(x, view_device(x), dtype));
    if (channels_last) view_move_axis(x, last, 1);
    return OK;
}

// Runs a primitive in the dtype `wide`. Images that are dense in either order stay in it.
static Status run_on_images(const Primitive *primitive, const void *options, const Images *x,
                            DType wide, View *result, View *positions) {
    SCOPED_VIEW(input);
    SCOPED_VIEWS(results);
    int last = x->view.shape.rank - 1;
    view_share(&input, &x->view);
    if (x->channels_last) view_move_axis(&input, last, 1);
    bool lies_last =
        !view_is_contiguous(&input) && (x->channels_last || lies_channels_last(&input));
    TRY(require_routine(view_device(&input), primitive));
    TRY(convert_images(&input, wide, lies_last));
    TRY(job_run(&(Job){primitive, options, &input, 1}, results));
    TRY(convert_images(&results[0], x->view.dtype, lies_last));

    for (int i = 0; i < (positions ? 2 : 1); i++) {
        if (x->channels_last) view_move_axis(&results[i], 1, last);
        view_move(i ? positions : result, &results[i]);
    }
    return OK;
}

static Status pool(const Images *x, const PoolOptions *options, View *result, View *positions) {
    TRY(check_float(&x->view, "x"));
    return run_on_images(&pool_primitive, options, x, wide_float(x->view.dtype), result, positions);
}

static Status slide_along(const Images *x, const SlidingWindows *windows, int axis,
                          PoolAxis *along) {
    int64_t size = spatial_sizes(x)[axis], taps = windows->kernel[axis];
    int64_t stride = windows->stride[axis], before = windows->padding.before[axis];
    int64_t after = windows->padding.after[axis];
    if (windows->padding.is_same) {
        int64_t total = same_padding(size, taps, stride);
        before = total / 2;
        after = total - before;
    }
    // As in Paddle, rounding towards zero leaves one window over an input that is a little short.
    int64_t room = size + before + after - taps + (windows->ceil_mode ? stride - 1 : 0);
    *along = (PoolAxis){room / stride + 1, taps, stride, before};
    if (along->count >= 0) return OK;
    Shape kernel = {spatial_rank(x)};
    memcpy(kernel.sizes, windows->kernel, sizeof windows->kernel);
    return fail(VALUE_ERROR, "a window of %s does not fit x of shape %s", shape_text(&kernel).text,
                shape_text(&x->view.shape).text);
}

Status sliding_pool(const Images *x, Statistic statistic, const SlidingWindows *windows,
                    double divisor, View *result, View *positions) {
    PoolOptions options = {statistic, 1, positions != NULL};
    double area = 1;
    for (int axis = 0; axis < spatial_rank(x); axis++) {
        TRY(slide_along(x, windows, axis, &options.axes[axis]));
        area *= (double)windows->kernel[axis];
    }
    if (divisor != 0) options.factor = area / divisor;
    return pool(x, &options, result, positions);
}

Status adaptive_pool(const Images *x, Statistic statistic, const int64_t counts[], View *result,
                     View *positions) {
    PoolOptions options = {statistic, 1, positions != NULL};
    bool keeps_sizes = true;
    for (int axis = 0; axis < spatial_rank(x); axis++) {
        options.axes[axis].count = counts[axis];
        keeps_sizes &= counts[axis] == spatial_sizes(x)[axis];
    }
    if (keeps_sizes && !positions && view_is_contiguous(&x->view)) {
        TRY(check_float(&x->view, "x"));
        return view_copy(result, &x->view, view_device(&x->view), x->view.dtype);
    }
    return pool(x, &options, result, positions);
}

static double step_along(const Images *x, const Resizing *resizing, int axis) {
    double size = (double)spatial_sizes(x)[axis], count = (double)resizing->counts[axis];
    bool aligns_corners = resizing->alignment == ALIGN_CORNER_CENTRES;
    // Paddle takes a lone output from the start of an axis of an image, but from the middle of one
    // of a signal or a volume.
    if (count == 1 && (aligns_corners || spatial_rank(x) == 2)) return 0;
    if (aligns_corners) return (size - 1) / (count - 1);
    return resizing->scales[axis] != 0 ? 1 / resizing->scales[axis] : size / count;
}

static Status list_nearest(ResizeAxis along, int64_t size, Device *device, View *index) {
    TRY(view_allocate(index, &host_device, DTYPE_INT64, &(Shape){1, {along.count}}));
    int64_t *positions = (int64_t *)view_data(index);
    for (int64_t i = 0; i < along.count; i++) positions[i] = nearest_position(i, along.step, size);
    return view_convert(index, device, DTYPE_INT64);
}

// The last axis goes first, while there are still few rows to pick from.
static Status gather_nearest(const Work *work, const Images *x, const ResizeOptions *options,
                             View *result) {
    view_share(result, &x->view);
    for (int axis = spatial_rank(x) - 1; axis >= 0; axis--) {
        SCOPED_VIEW(source);
        SCOPED_VIEW(index);
        view_move(&source, result);
        TRY(check_readable(&source));
        TRY(list_nearest(options->axes[axis], spatial_sizes(x)[axis], view_device(&source),
                         &index));
        TRY(select_slices(work, &source, &index, axis + (x->channels_last ? 1 : 2), result));
    }
    return OK;
}

Status resize(const Work *work, const Images *x, const Resizing *resizing, View *result) {
    ResizeOptions options = {resizing->interpolation, resizing->alignment == ALIGN_EDGES};
    Shape shape = x->view.shape;
    for (int axis = 0; axis < spatial_rank(x); axis++) {
        double step = step_along(x, resizing, axis);
        options.axes[axis] = (ResizeAxis){resizing->counts[axis], step};
        shape.sizes[axis + (x->channels_last ? 1 : 2)] = resizing->counts[axis];
    }
    TRY(shape_check(&shape));

    DType dtype = x->view.dtype, wide = wide_float(dtype);
    if (shapes_equal(&shape, &x->view.shape)) return cast(work, &x->view, dtype, result);
    bool is_gather = resizing->interpolation == RESIZE_NEAREST && !resizing->by_area;
    if (is_gather &&
        (dtype != wide || work->fusion || !find_routine(view_device(&x->view), &resize_primitive)))
        return gather_nearest(work, x, &options, result);
    if (work->fusion) return refuse_to_fuse("it is not a gather, as mode 'nearest' is");

    TRY(check_readable(&x->view));
    if (resizing->by_area) return adaptive_pool(x, POOL_MEAN, resizing->counts, result, NULL);
    if (dtype_kind(dtype) <= KIND_INT)
        wide = DTYPE_FLOAT64;
    else
        TRY(check_float(&x->view, "x"));
    return run_on_images(&resize_primitive, &options, x, wide, result, NULL);
}
