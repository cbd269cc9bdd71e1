#include "cpu/primitives/accumulate.h"

#include "base/thread_pool.h"
#include "core/copy.h"
#include "cpu/primitives/reduce.h"

#include <inttypes.h>

// A task's item is one block: all the positions that share the axes before the scanned one.
typedef struct {
    const Reducer *reducer;
    const char *items;
    char *totals;
    int64_t length, width, item_size, total_size;
} Job;

static void scan_blocks(void *context, int64_t begin, int64_t end) {
    const Job *job = context;
    int64_t block = job->length * job->width;
    for (int64_t at = begin * block; at < end * block; at += block)
        job->reducer->scan(
            (Rows){job->items + at * job->item_size, job->length, job->width, job->width},
            job->totals + at * job->total_size);
}

Status scan_axis(const View *x, int axis, Reduction reduction, View *totals) {
    SCOPED_VIEW(dense);
    TRY(check_reducible(x->dtype, reduction));
    TRY(view_contiguous(&dense, x, &host_device, kernel_dtype(x->dtype)));
    TRY(view_allocate(totals, &host_device, total_dtype(reduction, dense.dtype), &x->shape));
    if (view_count(x) == 0) return OK;
    Job job = {
        .reducer = reducer_for(reduction, dense.dtype),
        .items = view_data(&dense),
        .totals = view_data(totals),
        .length = x->shape.sizes[axis],
        .width = totals->strides[axis],
        .item_size = dtype_size(dense.dtype),
        .total_size = dtype_size(totals->dtype),
    };
    int64_t block = job.length * job.width, cost = job.width == 1 ? 48 : 2 * job.total_size;
    parallel_for(view_count(x) / block, block * cost, scan_blocks, &job);
    return OK;
}

static bool is_matrix_of(const View *view, DType dtype, int64_t width) {
    return view->dtype == dtype && view->shape.rank == 2 && view->shape.sizes[1] == width &&
           view_is_contiguous(view);
}

Status combine_rows(const View *totals, const View *positions, const View *values,
                    Reduction reduction) {
    DType dtype = total_dtype(reduction, kernel_dtype(totals->dtype));
    int64_t width = totals->shape.rank == 2 ? totals->shape.sizes[1] : 0;
    TRY(check_reducible(dtype, reduction));
    TRY(view_check_writable(totals));
    if (!is_matrix_of(totals, dtype, width) || !is_matrix_of(values, dtype, width) ||
        !is_matrix_of(positions, DTYPE_INT64, 1) || view_count(positions) != values->shape.sizes[0])
        return fail(VALUE_ERROR, "the totals, positions and values do not fit together");

    const Reducer *reducer = reducer_for(reduction, dtype);
    const int64_t *rows = (const int64_t *)view_data(positions);
    int64_t row_bytes = width * dtype_size(dtype);
    for (int64_t i = 0; i < values->shape.sizes[0]; i++) {
        int64_t row = rows[i];
        if (row < 0 || row >= totals->shape.sizes[0])
            return fail(INDEX_ERROR, "there is no row %" PRId64, row);
        reducer->columns(row_of(view_data(values) + i * row_bytes, width),
                         view_data(totals) + row * row_bytes, false);
    }
    return OK;
}
