#include "cpu/primitives/resample.h"

#include "cpu/scratch.h"
#include "kernels/windows/network.h"

#include <inttypes.h>

typedef struct {
    int64_t size, count, longest;
    const Window *windows;
    const char *weights; // null for maximum
    int64_t pitch;
} Axis;

typedef struct {
    DType dtype;
    Axis rows, columns;
    char *out;
    const char *in;
} Resampling;

static Status read_axis(Axis *axis, const AxisTable *table, int64_t size) {
    const Shape *windows = &table->windows.shape, *weights = &table->weights.shape;
    if (windows->rank != 2 || windows->sizes[1] != 2)
        return fail(VALUE_ERROR, "windows must have shape [n, 2], not %s",
                    shape_text(windows).text);
    *axis = (Axis){size, windows->sizes[0], 0, (const Window *)view_data(&table->windows)};
    for (int64_t i = 0; i < axis->count; i++) {
        Window window = axis->windows[i];
        if (window.start < 0 || window.length < 0 || window.length > size - window.start)
            return fail(INDEX_ERROR, "window %" PRId64 " leaves an axis of size %" PRId64, i, size);
        axis->longest = larger(axis->longest, window.length);
    }
    if (!table->weights.storage) return OK;
    if (weights->rank != 2 || weights->sizes[0] != axis->count || weights->sizes[1] < axis->longest)
        return fail(VALUE_ERROR, "weights of shape %s do not cover their windows",
                    shape_text(weights).text);
    axis->weights = view_data(&table->weights);
    axis->pitch = weights->sizes[1];
    return OK;
}

// An item is one output row. Its window of input rows is merged first, which vectorises.
static void resample_range(void *context, int64_t begin, int64_t end, char *scratch) {
    const Resampling *job = context;
    const Axis *rows = &job->rows, *columns = &job->columns;
    const NetworkLoops *loops = network_loops(job->dtype);
    int64_t item = dtype_size(job->dtype), width = columns->size;

    int64_t *offsets = (int64_t *)scratch;
    for (int64_t tap = 0; tap < rows->longest; tap++) offsets[tap] = tap * width;
    void *merged = offsets + rows->longest;

    for (int64_t i = begin; i < end; i++) {
        int64_t plane = i / rows->count, row = i % rows->count;
        Window window = rows->windows[row];
        const char *in = job->in + (plane * rows->size + window.start) * width * item;
        char *out = job->out + i * columns->count * item;

        if (rows->weights)
            loops->weigh_taps(width, merged, in, window.length, offsets,
                              rows->weights + row * rows->pitch * item, NULL);
        else
            loops->maximum_of_taps(width, merged, in, window.length, offsets);

        if (columns->weights)
            loops->weigh_windows(columns->count, out, merged, columns->windows, columns->weights,
                                 columns->pitch);
        else
            loops->maximum_of_windows(columns->count, out, merged, columns->windows);
    }
}

Status resample_planes(View *result, const View *x, const AxisTable *rows,
                       const AxisTable *columns) {
    Shape shape = x->shape;
    if (shape.rank < 2)
        return fail(VALUE_ERROR, "x must have two axes or more, not shape %s",
                    shape_text(&shape).text);
    int64_t *plane = shape.sizes + shape.rank - 2;
    Resampling job = {.dtype = x->dtype, .in = view_data(x)};
    TRY(read_axis(&job.rows, rows, plane[0]));
    TRY(read_axis(&job.columns, columns, plane[1]));
    plane[0] = job.rows.count;
    plane[1] = job.columns.count;
    TRY(view_allocate(result, &host_device, x->dtype, &shape));
    if (view_count(result) == 0) return OK;
    job.out = view_data(result);

    int64_t row_bytes = job.columns.size * dtype_size(x->dtype);
    int64_t cost = job.rows.longest * row_bytes + 32 * job.columns.count * job.columns.longest;
    int64_t scratch_bytes = job.rows.longest * (int64_t)sizeof(int64_t) + row_bytes;
    return parallel_for_with_scratch(view_count(result) / job.columns.count, cost, scratch_bytes,
                                     resample_range, &job);
}
