#include "cpu/primitives/convolve.h"

#include "base/thread_pool.h"
#include "cpu/scratch.h"
#include "kernels/windows/network.h"

#include <inttypes.h>

typedef struct {
    const NetworkLoops *loops;
    int64_t item_size, height, width;
    Slide rows, columns;
    const char *in;
    char *out;
} Convolution;

// With every field below 2^30, no position overflows.
static Status check_slide(const Slide *slide) {
    const int64_t limit = 1 << 30;
    int64_t lowest = smaller(slide->taps, smaller(slide->stride, slide->dilation));
    int64_t highest =
        larger(larger(slide->taps, slide->outputs), larger(slide->stride, slide->dilation));
    if (lowest < 1 || slide->outputs < 0 || highest >= limit || slide->first <= -limit ||
        slide->first >= limit)
        return fail(VALUE_ERROR,
                    "%" PRId64 " taps with stride %" PRId64 ", dilation %" PRId64
                    " and padding %" PRId64 " are out of range",
                    slide->taps, slide->stride, slide->dilation, -slide->first);
    return OK;
}

static Status begin_convolution(Convolution *job, const View *x, const Slide *rows,
                                const Slide *columns) {
    if (x->shape.rank != 4)
        return fail(VALUE_ERROR, "x must have 4 axes, not shape %s", shape_text(&x->shape).text);
    TRY(check_slide(rows));
    TRY(check_slide(columns));
    *job = (Convolution){.loops = network_loops(x->dtype),
                         .item_size = dtype_size(x->dtype),
                         .height = x->shape.sizes[2],
                         .width = x->shape.sizes[3],
                         .rows = *rows,
                         .columns = *columns,
                         .in = view_data(x)};
    return OK;
}

static const char *input_plane(const Convolution *job, int64_t plane) {
    return job->in + plane * job->height * job->width * job->item_size;
}

static int64_t output_plane_bytes(const Convolution *job) {
    return job->rows.outputs * job->columns.outputs * job->item_size;
}

static Sampling sampling_from(const Slide *slide, int64_t size, int64_t offset, int64_t count) {
    return (Sampling){size, slide->first + offset, slide->stride, count};
}

// An item is one row of taps over one plane.
static void pack_range(void *context, int64_t begin, int64_t end) {
    const Convolution *job = context;
    const Slide *rows = &job->rows, *columns = &job->columns;
    char *out = job->out + begin * columns->taps * output_plane_bytes(job);
    for (int64_t i = begin; i < end; i++) {
        const char *in = input_plane(job, i / rows->taps);
        Sampling down =
            sampling_from(rows, job->height, i % rows->taps * rows->dilation, rows->outputs);
        for (int64_t tap = 0; tap < columns->taps; tap++, out += output_plane_bytes(job)) {
            Sampling across =
                sampling_from(columns, job->width, tap * columns->dilation, columns->outputs);
            job->loops->sample_plane(out, in, &down, &across);
        }
    }
}

Status pack_patches(View *result, const View *x, const Slide *rows, const Slide *columns) {
    Convolution job;
    TRY(begin_convolution(&job, x, rows, columns));
    int64_t images = x->shape.sizes[0], channels = x->shape.sizes[1];
    TRY(shape_check(&(Shape){3, {channels, rows->taps, columns->taps}}));
    Shape shape = {
        3, {images, channels * rows->taps * columns->taps, rows->outputs * columns->outputs}};
    TRY(view_allocate(result, &host_device, x->dtype, &shape));
    if (view_count(result) == 0) return OK;
    job.out = view_data(result);
    parallel_for(images * channels * rows->taps, 3 * columns->taps * output_plane_bytes(&job),
                 pack_range, &job);
    return OK;
}

// A plane is padded and split into phases, one for each position modulo the stride. Every tap then
// reads one unbroken run of one phase, so a whole plane is a single long weighted sum, however
// narrow it is. The sums that straddle two rows are computed and dropped.
typedef struct {
    Convolution convolution;
    int64_t row_phases, column_phases, phase_height, phase_width;
    int64_t filters, filters_per_channel;
    const char *weight, *bias;
} Depthwise;

static int64_t reach(const Slide *slide) { return (slide->taps - 1) * slide->dilation; }

static void locate_taps(const Depthwise *job, int64_t offsets[]) {
    const Slide *rows = &job->convolution.rows, *columns = &job->convolution.columns;
    for (int64_t down = 0; down <= reach(rows); down += rows->dilation)
        for (int64_t across = 0; across <= reach(columns); across += columns->dilation) {
            int64_t phase = down % rows->stride * job->column_phases + across % columns->stride;
            int64_t row = phase * job->phase_height + down / rows->stride;
            *offsets++ = row * job->phase_width + across / columns->stride;
        }
}

static void split_into_phases(const Depthwise *job, char *phases, const char *plane) {
    const Convolution *base = &job->convolution;
    for (int64_t row = 0; row < job->row_phases; row++)
        for (int64_t column = 0; column < job->column_phases; column++) {
            Sampling down = sampling_from(&base->rows, base->height, row, job->phase_height);
            Sampling across = sampling_from(&base->columns, base->width, column, job->phase_width);
            base->loops->sample_plane(phases, plane, &down, &across);
            phases += job->phase_height * job->phase_width * base->item_size;
        }
}

// An item is one output plane. The scratch holds the taps' offsets, the sums, then the phases.
static void depthwise_range(void *context, int64_t begin, int64_t end, char *scratch) {
    const Depthwise *job = context;
    const Convolution *base = &job->convolution;
    int64_t taps = base->rows.taps * base->columns.taps, item = base->item_size;
    int64_t height = base->rows.outputs, width = base->columns.outputs;
    int64_t *offsets = (int64_t *)scratch;
    char *sums = (char *)(offsets + taps);
    char *phases = sums + job->phase_height * job->phase_width * item;
    Sampling all_rows = {height, 0, 1, height}, kept_columns = {job->phase_width, 0, 1, width};

    locate_taps(job, offsets);
    for (int64_t plane = begin; plane < end; plane++) {
        int64_t filter = plane % job->filters;
        split_into_phases(job, phases, input_plane(base, plane / job->filters_per_channel));
        base->loops->weigh_taps((height - 1) * job->phase_width + width, sums, phases, taps,
                                offsets, job->weight + filter * taps * item,
                                job->bias ? job->bias + filter * item : NULL);
        base->loops->sample_plane(base->out + plane * output_plane_bytes(base), sums, &all_rows,
                                  &kept_columns);
    }
}

static Status check_filters(const View *x, const View *weight, const View *bias, const Slide *rows,
                            const Slide *columns) {
    int64_t channels = x->shape.sizes[1], filters = weight->shape.rank ? weight->shape.sizes[0] : 0;
    Shape expected = {4, {filters, 1, rows->taps, columns->taps}};
    if (!shapes_equal(&weight->shape, &expected) || channels == 0 || filters % channels != 0)
        return fail(VALUE_ERROR, "a weight of shape %s does not suit x of shape %s",
                    shape_text(&weight->shape).text, shape_text(&x->shape).text);
    if (bias->storage && view_count(bias) != filters)
        return fail(VALUE_ERROR, "a bias of shape %s does not suit %" PRId64 " filters",
                    shape_text(&bias->shape).text, filters);
    return OK;
}

Status convolve_depthwise(View *result, const View *x, const View *weight, const View *bias,
                          const Slide *rows, const Slide *columns) {
    Convolution base;
    TRY(begin_convolution(&base, x, rows, columns));
    TRY(check_filters(x, weight, bias, rows, columns));
    int64_t images = x->shape.sizes[0], filters = weight->shape.sizes[0];
    TRY(view_allocate(result, &host_device, x->dtype,
                      &(Shape){4, {images, filters, rows->outputs, columns->outputs}}));
    if (view_count(result) == 0) return OK;
    base.out = view_data(result);

    Depthwise job = {.convolution = base,
                     .row_phases = smaller(rows->stride, reach(rows) + 1),
                     .column_phases = smaller(columns->stride, reach(columns) + 1),
                     .phase_height = rows->outputs + reach(rows) / rows->stride,
                     .phase_width = columns->outputs + reach(columns) / columns->stride,
                     .filters = filters,
                     .filters_per_channel = filters / x->shape.sizes[1],
                     .weight = view_data(weight),
                     .bias = bias->storage ? view_data(bias) : NULL};
    Shape planes = {3, {1 + job.row_phases * job.column_phases, job.phase_height, job.phase_width}};
    TRY(shape_check(&planes));
    int64_t taps = rows->taps * columns->taps, plane_bytes = shape_count(&planes) * base.item_size;
    return parallel_for_with_scratch(
        images * filters, 2 * plane_bytes + taps * output_plane_bytes(&base) / 2,
        taps * (int64_t)sizeof(int64_t) + plane_bytes, depthwise_range, &job);
}
