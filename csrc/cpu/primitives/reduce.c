// The reduced axes become one, the last. If that one is contiguous its runs are reduced as rows;
// otherwise the axis before it is made the contiguous one, and the runs are reduced as columns.
// A run longer than REDUCE_CHUNK gives one partial result per chunk, and those are reduced in turn.
#include "cpu/primitives/reduce.h"

#include "base/thread_pool.h"
#include "core/copy.h"
#include "core/plan.h"
#include "core/rearrange.h"
#include "kernels/elementwise/loops.h"

#include <string.h>

enum { TILE_BYTES = 8192, NARROWEST_TILE = 128, WIDEST_TILE = 2048 };

typedef struct {
    const Reducer *reducer;
    const Reducer *merger; // of totals
    const char *first;
    char *totals;
    int32_t *positions; // null unless searching
    int64_t item_size, total_size;
    int64_t length, stride; // of the reduced axis
    Plan plan;              // of the other axes; operand 1 is the input
    int64_t output_count;   // per chunk
    int64_t tile, tiles;    // a task's item is `tile` outputs; plan axis 0 has `tiles` of them
    int64_t tiles_per_chunk;
} Job;

// Totals the lanes first, first + step, ... of `rows`, in the order of the rows kernel's halving.
static void fold_lanes(const Job *job, Rows rows, int first, int step, char *totals) {
    if (step == REDUCE_LANES) {
        Rows lane = {(const char *)rows.first + first * rows.stride * job->item_size,
                     rows.count / REDUCE_LANES, rows.length, rows.stride * REDUCE_LANES};
        job->reducer->columns(lane, totals, true);
        return;
    }
    _Alignas(CACHE_LINE) char upper[TILE_BYTES];
    fold_lanes(job, rows, first, 2 * step, totals);
    fold_lanes(job, rows, first + step, 2 * step, upper);
    job->merger->columns(row_of(upper, rows.length), totals, false);
}

// The same for short rows with no gaps, where one row of each lane makes one long row.
static void fold_packed_lanes(const Job *job, Rows rows, char *totals) {
    _Alignas(CACHE_LINE) char lanes[TILE_BYTES];
    int64_t length = rows.length * REDUCE_LANES;
    job->reducer->columns((Rows){rows.first, rows.count / REDUCE_LANES, length, length}, lanes,
                          true);
    for (length /= 2; length >= rows.length; length /= 2)
        job->merger->columns(row_of(lanes + length * job->total_size, length), lanes, false);
    memcpy(totals, lanes, (size_t)(rows.length * job->total_size));
}

static void fold_columns(const Job *job, Rows rows, char *totals) {
    int64_t in_lanes = rows.count - rows.count % REDUCE_LANES;
    bool packed =
        rows.stride == rows.length && rows.length * REDUCE_LANES * job->total_size <= TILE_BYTES;
    if (in_lanes == 0) {
        job->reducer->columns(rows, totals, true);
        return;
    }
    if (packed)
        fold_packed_lanes(job, rows, totals);
    else
        fold_lanes(job, rows, 0, 1, totals);
    if (in_lanes == rows.count) return;
    rows.first = (const char *)rows.first + in_lanes * rows.stride * job->item_size;
    rows.count -= in_lanes;
    job->reducer->columns(rows, totals, false);
}

// The work is done on the stack: two threads that keep rewriting neighbouring parts of the result
// take each other's cache lines away, which can make them slower than one.
static void reduce_columns(const Job *job, Rows rows, char *totals, int32_t positions[]) {
    _Alignas(CACHE_LINE) char own_totals[TILE_BYTES];
    _Alignas(CACHE_LINE) int32_t own_positions[WIDEST_TILE];
    if (positions) {
        job->reducer->search_columns(rows, own_totals, own_positions);
        memcpy(positions, own_positions, (size_t)rows.length * sizeof *positions);
    } else {
        fold_columns(job, rows, own_totals);
    }
    memcpy(totals, own_totals, (size_t)(rows.length * job->total_size));
}

static int64_t widest_tile(const Job *job) {
    return smaller(WIDEST_TILE, TILE_BYTES / job->total_size);
}

// Reduces one chunk for `count` outputs that are neighbours along plan axis 0.
static void reduce_run(const Job *job, int64_t chunk, int64_t line, int64_t start, int64_t count) {
    const Plan *plan = &job->plan;
    int64_t output = chunk * job->output_count + line * plan->sizes[0] + start;
    int64_t offset = chunk * REDUCE_CHUNK * job->stride + start * plan->strides[1][0];
    for (int axis = 1; axis < plan->rank; line /= plan->sizes[axis++])
        offset += line % plan->sizes[axis] * plan->strides[1][axis];

    const char *first = job->first + offset * job->item_size;
    char *totals = job->totals + output * job->total_size;
    int64_t length = smaller(REDUCE_CHUNK, job->length - chunk * REDUCE_CHUNK);
    Rows rows = {first, count, length, plan->strides[1][0]};
    int32_t *positions = job->positions ? job->positions + output : NULL;
    if (job->stride != 1)
        reduce_columns(job, (Rows){first, length, count, job->stride}, totals, positions);
    else if (positions)
        job->reducer->search_rows(rows, totals, positions);
    else
        job->reducer->rows(rows, totals);
}

static void reduce_tiles(void *context, int64_t begin, int64_t end) {
    const Job *job = context;
    // Columns need room for their totals, and rows can go on to the end of the line.
    int64_t widest = job->stride == 1 ? job->tiles : widest_tile(job) / job->tile;
    while (begin < end) {
        int64_t within = begin % job->tiles_per_chunk, tile = within % job->tiles;
        int64_t taken = smaller(smaller(end - begin, job->tiles - tile), widest);
        int64_t start = tile * job->tile;
        reduce_run(job, begin / job->tiles_per_chunk, within / job->tiles, start,
                   smaller(taken * job->tile, job->plan.sizes[0] - start));
        begin += taken;
    }
}

// Wide tiles read memory best, so columns are split only as far as gives every thread a share.
static int64_t column_tile(const Job *job, int64_t lines) {
    int64_t width = job->plan.sizes[0], widest = widest_tile(job);
    int64_t shares = round_up(divide_up(width, widest), divide_up(thread_count(), lines));
    return larger(round_up(divide_up(width, shares), 16), NARROWEST_TILE);
}

// Gives results of shape [chunks, outputs] for an x that is laid out as rows or as columns.
static Status reduce_chunks(const View *x, Reduction reduction, View *totals, View *positions) {
    int last = x->shape.rank - 1;
    View operands[2] = {*x, *x};
    view_remove_axis(&operands[1], last);
    operands[0] = operands[1];
    view_set_contiguous_strides(&operands[0]);

    Job job;
    job.length = x->shape.sizes[last];
    job.stride = job.length == 1 ? 1 : x->strides[last];
    job.output_count = view_count(&operands[0]);
    plan_iteration(&job.plan, &operands[0].shape, operands, 2, 0);

    int64_t chunks = divide_up(job.length, REDUCE_CHUNK);
    Shape shape = {2, {chunks, job.output_count}};
    TRY(view_allocate(totals, &host_device, total_dtype(reduction, x->dtype), &shape));
    if (positions) TRY(view_allocate(positions, &host_device, DTYPE_INT32, &shape));
    job.reducer = reducer_for(reduction, x->dtype);
    job.merger = reducer_for(reduction, totals->dtype);
    job.first = view_data(x);
    job.totals = view_data(totals);
    job.positions = positions ? (int32_t *)view_data(positions) : NULL;
    job.item_size = dtype_size(x->dtype);
    job.total_size = dtype_size(totals->dtype);

    int64_t width = job.plan.sizes[0], lines = job.output_count / width;
    job.tile = job.stride == 1 ? 1 : column_tile(&job, chunks * lines);
    job.tiles = divide_up(width, job.tile);
    job.tiles_per_chunk = job.tiles * lines;
    int64_t run_cost = divide_up(job.length, chunks) * job.item_size * (positions ? 2 : 1) + 32;
    parallel_for(chunks * job.tiles_per_chunk, smaller(job.tile, width) * run_cost, reduce_tiles,
                 &job);
    return OK;
}

static const int TRANSPOSE[] = {1, 0};

// One total per output, in a contiguous view of any shape.
static Status total_last_axis(const View *x, Reduction reduction, View *totals) {
    SCOPED_VIEW(partials);
    TRY(reduce_chunks(x, reduction, &partials, NULL));
    if (partials.shape.sizes[0] == 1) {
        view_move(totals, &partials);
        return OK;
    }
    view_permute(&partials, TRANSPOSE);
    return total_last_axis(&partials, reduction, totals);
}

static Status search_last_axis(const View *x, Reduction reduction, View *positions) {
    SCOPED_VIEW(extremes);
    SCOPED_VIEW(within_chunks);
    TRY(reduce_chunks(x, reduction, &extremes, &within_chunks));
    int64_t count = extremes.shape.sizes[1];
    const int32_t *within = (const int32_t *)view_data(&within_chunks);
    if (extremes.shape.sizes[0] == 1) {
        TRY(view_allocate(positions, &host_device, DTYPE_INT64, &extremes.shape));
        cast_items(count, view_data(positions), DTYPE_INT64, within, DTYPE_INT32);
        return OK;
    }
    view_permute(&extremes, TRANSPOSE);
    TRY(search_last_axis(&extremes, reduction, positions));
    int64_t *best = (int64_t *)view_data(positions);
    for (int64_t i = 0; i < count; i++)
        best[i] = best[i] * REDUCE_CHUNK + within[best[i] * count + i];
    return OK;
}

// Puts the reduced axes last, as one. If their order is free, it is that of memory, which is the
// most likely to merge without a copy.
static Status merge_reduced_axes(View *x, AxisSet axes, bool any_order) {
    int rank = x->shape.rank, kept = rank;
    for (int axis = rank - 1; axis >= 0; axis--) {
        if (!has_axis(axes, axis)) continue;
        int place = --kept;
        view_move_axis(x, axis, place);
        for (; any_order && place + 1 < rank && x->strides[place] < x->strides[place + 1]; place++)
            view_move_axis(x, place, place + 1);
    }
    Shape merged = shape_merged(&x->shape, kept, rank);
    return view_reshape(x, &merged);
}

static int contiguous_axis(const View *x) {
    int axis = x->shape.rank - 1;
    if (x->shape.sizes[axis] == 1) return axis;
    while (axis >= 0 && (x->strides[axis] != 1 || x->shape.sizes[axis] == 1)) axis--;
    return axis;
}

typedef Status (*LastAxisStep)(const View *x, Reduction reduction, View *result);

static Status reduce_filled(const View *source, AxisSet axes, Reduction reduction, bool any_order,
                            LastAxisStep step, View *result) {
    SCOPED_VIEW(x);
    view_share(&x, source);
    if (kernel_dtype(x.dtype) != x.dtype)
        TRY(view_convert(&x, &host_device, kernel_dtype(x.dtype)));
    TRY(merge_reduced_axes(&x, axes, any_order));

    int last = x.shape.rank - 1, across = contiguous_axis(&x);
    bool as_columns = across >= 0 && across != last;
    if (across < 0) TRY(view_replace_with_copy(&x));
    if (as_columns) view_move_axis(&x, across, last - 1);
    TRY(step(&x, reduction, result));

    x.shape.rank--;
    view_try_reshape(result, &x.shape);
    if (as_columns) view_move_axis(result, last - 1, across);
    return view_convert(result, &host_device, result->dtype);
}

int64_t reduced_count(const Shape *shape, AxisSet axes) {
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        if (has_axis(axes, axis)) count *= shape->sizes[axis];
    return count;
}

static Status reduce_empty(const View *x, AxisSet axes, DType dtype, int value, View *result) {
    Shape shape = {0};
    for (int axis = 0; axis < x->shape.rank; axis++)
        if (!has_axis(axes, axis)) shape.sizes[shape.rank++] = x->shape.sizes[axis];
    TRY(view_allocate(result, &host_device, dtype, &shape));
    return view_fill(result, integer_scalar(value));
}

Status check_reducible(DType dtype, Reduction reduction) {
    if (dtype_is_float8(dtype) ||
        (reduction_chooses(reduction) && dtype_kind(dtype) == KIND_COMPLEX))
        return fail(TYPE_ERROR, "%s tensors are not supported; cast first", dtype_name(dtype));
    return OK;
}

static Status check_some_to_choose(const View *x, AxisSet axes) {
    if (reduced_count(&x->shape, axes) > 0) return OK;
    return fail(VALUE_ERROR, "shape %s is empty along a reduced axis, so there is no extreme",
                shape_text(&x->shape).text);
}

Status reduce_axes(const View *x, AxisSet axes, Reduction reduction, View *totals) {
    bool orders = reduction_chooses(reduction);
    TRY(check_reducible(x->dtype, reduction));
    if (orders && x->dtype != DTYPE_BOOL) TRY(check_some_to_choose(x, axes));
    if (view_count(x) == 0)
        return reduce_empty(x, axes, total_dtype(reduction, kernel_dtype(x->dtype)),
                            reduction == REDUCE_PRODUCT || reduction == REDUCE_MIN, totals);
    bool any_order = orders || dtype_kind(x->dtype) <= KIND_INT;
    return reduce_filled(x, axes, reduction, any_order, total_last_axis, totals);
}

Status search_axes(const View *x, AxisSet axes, Reduction reduction, View *positions) {
    TRY(check_reducible(x->dtype, reduction));
    TRY(check_some_to_choose(x, axes));
    if (view_count(x) == 0) return reduce_empty(x, axes, DTYPE_INT64, 0, positions);
    return reduce_filled(x, axes, reduction, false, search_last_axis, positions);
}
