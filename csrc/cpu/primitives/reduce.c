// If the reduced axis is contiguous its runs are reduced as rows, and otherwise as columns. A run
// longer than REDUCE_CHUNK gives one partial result per chunk, and those are reduced in turn.
#include "core/primitives/reduce.h"

#include "base/thread_pool.h"
#include "core/plan.h"
#include "cpu/primitives/routines.h"
#include "cpu/workspace.h"
#include "kernels/elementwise/loops.h"
#include "kernels/reduce/reduce_loops.h"

#include <string.h>

enum { TILE_BYTES = 8192, NARROWEST_TILE = 128, WIDEST_TILE = 2048 };

// One pass reduces each chunk of each run, which gives results of shape [chunks, outputs].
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
} Pass;

// Totals the lanes first, first + step, ... of `rows`, in the order of the rows kernel's halving.
static void fold_lanes(const Pass *pass, Rows rows, int first, int step, char *totals) {
    if (step == REDUCE_LANES) {
        Rows lane = {(const char *)rows.first + first * rows.stride * pass->item_size,
                     rows.count / REDUCE_LANES, rows.length, rows.stride * REDUCE_LANES};
        pass->reducer->columns(lane, totals, true);
        return;
    }
    _Alignas(CACHE_LINE) char upper[TILE_BYTES];
    fold_lanes(pass, rows, first, 2 * step, totals);
    fold_lanes(pass, rows, first + step, 2 * step, upper);
    pass->merger->columns(row_of(upper, rows.length), totals, false);
}

// The same for short rows with no gaps, where one row of each lane makes one long row.
static void fold_packed_lanes(const Pass *pass, Rows rows, char *totals) {
    _Alignas(CACHE_LINE) char lanes[TILE_BYTES];
    int64_t length = rows.length * REDUCE_LANES;
    pass->reducer->columns((Rows){rows.first, rows.count / REDUCE_LANES, length, length}, lanes,
                           true);
    for (length /= 2; length >= rows.length; length /= 2)
        pass->merger->columns(row_of(lanes + length * pass->total_size, length), lanes, false);
    memcpy(totals, lanes, (size_t)(rows.length * pass->total_size));
}

static void fold_columns(const Pass *pass, Rows rows, char *totals) {
    int64_t in_lanes = rows.count - rows.count % REDUCE_LANES;
    bool packed =
        rows.stride == rows.length && rows.length * REDUCE_LANES * pass->total_size <= TILE_BYTES;
    if (in_lanes == 0) {
        pass->reducer->columns(rows, totals, true);
        return;
    }
    if (packed)
        fold_packed_lanes(pass, rows, totals);
    else
        fold_lanes(pass, rows, 0, 1, totals);
    if (in_lanes == rows.count) return;
    rows.first = (const char *)rows.first + in_lanes * rows.stride * pass->item_size;
    rows.count -= in_lanes;
    pass->reducer->columns(rows, totals, false);
}

// The work is done on the stack: two threads that keep rewriting neighbouring parts of the result
// take each other's cache lines away, which can make them slower than one.
static void reduce_columns(const Pass *pass, Rows rows, char *totals, int32_t positions[]) {
    _Alignas(CACHE_LINE) char own_totals[TILE_BYTES];
    _Alignas(CACHE_LINE) int32_t own_positions[WIDEST_TILE];
    if (positions) {
        pass->reducer->search_columns(rows, own_totals, own_positions);
        memcpy(positions, own_positions, (size_t)rows.length * sizeof *positions);
    } else {
        fold_columns(pass, rows, own_totals);
    }
    memcpy(totals, own_totals, (size_t)(rows.length * pass->total_size));
}

static int64_t widest_tile(const Pass *pass) {
    return smaller(WIDEST_TILE, TILE_BYTES / pass->total_size);
}

// Reduces one chunk for `count` outputs that are neighbours along plan axis 0.
static void reduce_run(const Pass *pass, int64_t chunk, int64_t line, int64_t start,
                       int64_t count) {
    const Plan *plan = &pass->plan;
    int64_t output = chunk * pass->output_count + line * plan->sizes[0] + start;
    int64_t offset = chunk * REDUCE_CHUNK * pass->stride + start * plan->strides[1][0];
    for (int axis = 1; axis < plan->rank; line /= plan->sizes[axis++])
        offset += line % plan->sizes[axis] * plan->strides[1][axis];

    const char *first = pass->first + offset * pass->item_size;
    char *totals = pass->totals + output * pass->total_size;
    int64_t length = smaller(REDUCE_CHUNK, pass->length - chunk * REDUCE_CHUNK);
    Rows rows = {first, count, length, plan->strides[1][0]};
    int32_t *positions = pass->positions ? pass->positions + output : NULL;
    if (pass->stride != 1)
        reduce_columns(pass, (Rows){first, length, count, pass->stride}, totals, positions);
    else if (positions)
        pass->reducer->search_rows(rows, totals, positions);
    else
        pass->reducer->rows(rows, totals);
}

static void reduce_tiles(void *context, int64_t begin, int64_t end) {
    const Pass *pass = context;
    // Columns need room for their totals, and rows can go on to the end of the line.
    int64_t widest = pass->stride == 1 ? pass->tiles : widest_tile(pass) / pass->tile;
    while (begin < end) {
        int64_t within = begin % pass->tiles_per_chunk, tile = within % pass->tiles;
        int64_t taken = smaller(smaller(end - begin, pass->tiles - tile), widest);
        int64_t start = tile * pass->tile;
        reduce_run(pass, begin / pass->tiles_per_chunk, within / pass->tiles, start,
                   smaller(taken * pass->tile, pass->plan.sizes[0] - start));
        begin += taken;
    }
}

// Wide tiles read memory best, so columns are split only as far as gives every thread a share.
static int64_t column_tile(const Pass *pass, int64_t lines) {
    int64_t width = pass->plan.sizes[0], widest = widest_tile(pass);
    int64_t shares = round_up(divide_up(width, widest), divide_up(thread_count(), lines));
    return larger(round_up(divide_up(width, shares), 16), NARROWEST_TILE);
}

static int64_t chunk_count(const Pass *pass) { return divide_up(pass->length, REDUCE_CHUNK); }

static void run_pass(Pass *pass) {
    int64_t chunks = chunk_count(pass);
    int64_t width = pass->plan.sizes[0], lines = pass->output_count / width;
    pass->tile = pass->stride == 1 ? 1 : column_tile(pass, chunks * lines);
    pass->tiles = divide_up(width, pass->tile);
    pass->tiles_per_chunk = pass->tiles * lines;
    int64_t run_bytes = divide_up(pass->length, chunks) * pass->item_size;
    int64_t run_cost = run_bytes * (pass->positions ? 2 : 1) + 32;
    parallel_for(chunks * pass->tiles_per_chunk, smaller(pass->tile, width) * run_cost,
                 reduce_tiles, pass);
}

static void plan_first_pass(Pass *pass, const Job *job, const View *result) {
    const View *x = job->inputs;
    Reduction reduction = *(const Reduction *)job->options;
    DType total = total_dtype(reduction, x->dtype);
    int last = x->shape.rank - 1;
    View operands[2] = {*result, *x};
    view_remove_axis(&operands[1], last);
    plan_iteration(&pass->plan, &result->shape, operands, 2, 0);
    pass->reducer = reducer_for(reduction, x->dtype);
    pass->merger = reducer_for(reduction, total);
    pass->first = view_data(x);
    pass->positions = NULL;
    pass->item_size = dtype_size(x->dtype);
    pass->total_size = dtype_size(total);
    pass->length = x->shape.sizes[last];
    pass->stride = pass->length == 1 ? 1 : x->strides[last];
    pass->output_count = view_count(result);
}

// Turns a pass that has run into the one that reduces its results.
static void plan_next_pass(Pass *pass) {
    pass->reducer = pass->merger;
    pass->first = pass->totals;
    pass->item_size = pass->total_size;
    pass->length = chunk_count(pass);
    pass->stride = pass->plan.sizes[0] = pass->output_count;
    pass->plan.rank = 1;
    pass->plan.strides[1][0] = 1;
}

// Keeps room for the results of each pass that leaves more than `fewest` of them per output.
static void reserve_passes(const Job *job, int64_t fewest, int64_t item_size, Prepared *prepared) {
    const Shape *shape = &job->inputs->shape;
    int64_t length = size_from_end(shape, 1), outputs = shape_count(shape) / length;
    do {
        length = divide_up(length, REDUCE_CHUNK);
        if (length > fewest) reserve_workspace(prepared, length * outputs * item_size);
    } while (length > 1);
}

static Status prepare_totals(const Job *job, const View results[], Prepared *prepared) {
    reserve_passes(job, 1, dtype_size(results->dtype), prepared);
    return OK;
}

static Status find_totals(const Job *job, const Prepared *prepared, const View results[],
                          const View *memory) {
    Workspace workspace = workspace_in(memory);
    Pass pass;
    for (plan_first_pass(&pass, job, results); chunk_count(&pass) > 1; plan_next_pass(&pass)) {
        int64_t count = chunk_count(&pass) * pass.output_count;
        pass.totals = workspace_take(&workspace, count * pass.total_size);
        run_pass(&pass);
    }
    pass.totals = view_data(results);
    run_pass(&pass);
    return OK;
}

static Status prepare_search(const Job *job, const View results[], Prepared *prepared) {
    reserve_passes(job, 0, dtype_size(job->inputs->dtype), prepared);
    reserve_passes(job, 0, sizeof(int32_t), prepared);
    return OK;
}

static void search_from(Pass *pass, Workspace workspace, int64_t best[]) {
    int64_t outputs = pass->output_count, count = chunk_count(pass) * outputs;
    pass->totals = workspace_take(&workspace, count * pass->total_size);
    int32_t *within_chunks = workspace_take(&workspace, count * (int64_t)sizeof(int32_t));
    pass->positions = within_chunks;
    run_pass(pass);
    if (count == outputs) {
        cast_items(outputs, best, DTYPE_INT64, within_chunks, DTYPE_INT32);
        return;
    }
    plan_next_pass(pass);
    search_from(pass, workspace, best);
    for (int64_t i = 0; i < outputs; i++)
        best[i] = best[i] * REDUCE_CHUNK + within_chunks[best[i] * outputs + i];
}

static Status find_positions(const Job *job, const Prepared *prepared, const View results[],
                             const View *memory) {
    Pass pass;
    plan_first_pass(&pass, job, results);
    search_from(&pass, workspace_in(memory), (int64_t *)view_data(results));
    return OK;
}

const Routine reduce_routine = {&reduce_primitive, prepare_totals, find_totals};
const Routine search_routine = {&search_primitive, prepare_search, find_positions};
