#include "core/primitives/windows.h"

// Far past any memory, and small enough that sums of a few such numbers are exact in a double.
static const int64_t FARTHEST = INT64_C(1) << 50;

static Status check_images(const View *x) {
    int axes = x->shape.rank - 2;
    if (axes < 1 || axes > SPATIAL_AXES ||
        (x->dtype != DTYPE_FLOAT32 && x->dtype != DTYPE_FLOAT64) ||
        !(view_is_contiguous(x) || lies_channels_last(x)))
        return fail(VALUE_ERROR, "x is not laid out as images of floats");
    for (int axis = 2; axis < x->shape.rank; axis++)
        if (x->shape.sizes[axis] == 0)
            return fail(VALUE_ERROR, "the images in x of shape %s are empty",
                        shape_text(&x->shape).text);
    return OK;
}

static bool is_in_range(const PoolAxis *axis, int64_t size) {
    int64_t reach;
    if (axis->taps == 0) return !__builtin_mul_overflow(axis->count, size, &reach);
    return axis->taps > 0 && axis->stride > 0 && axis->before >= 0 &&
           !__builtin_mul_overflow(axis->count, axis->stride, &reach) &&
           larger(reach, larger(axis->taps, axis->before)) <= FARTHEST;
}

static Status describe_pool(const Job *job, View results[], int *count) {
    const PoolOptions *options = job->options;
    const View *x = job->inputs;
    TRY(check_images(x));
    Shape shape = x->shape;
    int64_t pixels = 1;
    for (int axis = 2; axis < shape.rank; axis++) {
        if (!is_in_range(&options->axes[axis - 2], shape.sizes[axis]))
            return fail(VALUE_ERROR, "the windows along axis %d are out of range", axis);
        pixels *= shape.sizes[axis];
        shape.sizes[axis] = options->axes[axis - 2].count;
    }
    TRY(outline_images(&results[0], x->dtype, &shape, lies_channels_last(x)));
    if (!options->with_positions) return OK;
    if (options->statistic != POOL_MAXIMUM) return fail(VALUE_ERROR, "a mean has no position");
    if (pixels - 1 > INT32_MAX)
        return fail(VALUE_ERROR, "positions in x of shape %s do not fit in int32",
                    shape_text(&x->shape).text);
    *count = 2;
    return outline_images(&results[1], DTYPE_INT32, &shape, lies_channels_last(x));
}

static Status describe_resize(const Job *job, View results[], int *count) {
    const ResizeOptions *options = job->options;
    const View *x = job->inputs;
    TRY(check_images(x));
    Shape shape = x->shape;
    if (options->interpolation == RESIZE_CUBIC && shape.rank > 4)
        return fail(VALUE_ERROR, "cubic interpolation has at most two axes");
    for (int axis = 2; axis < shape.rank; axis++) {
        ResizeAxis along = options->axes[axis - 2];
        if (!(along.step >= 0 && along.step * (double)along.count <= (double)FARTHEST))
            return fail(VALUE_ERROR, "the step along axis %d is out of range", axis);
        shape.sizes[axis] = along.count;
    }
    return outline_images(results, x->dtype, &shape, lies_channels_last(x));
}

const Primitive pool_primitive = {"pooling", describe_pool};
const Primitive resize_primitive = {"interpolation", describe_resize};
