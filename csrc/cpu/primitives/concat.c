// Seen as a matrix whose rows start at the joined axis, each piece fills a band of columns.
#include "cpu/primitives/concat.h"

#include "base/allocator.h"
#include "base/thread_pool.h"
#include "core/copy.h"
#include "core/rearrange.h"

#include <string.h>

enum { BLOCK_BYTES = 16384, FEW_BANDS = 16 };

// In bytes.
typedef struct {
    const char *first;
    int64_t column, width, stride;
} Band;

// A task's item is a block of the result: several short rows, or a part of a long one.
typedef struct {
    char *result;
    const Band *bands;
    int64_t band_count, rows, row_bytes;
    int64_t rows_per_block, blocks_per_row;
} Job;

ALWAYS_INLINE void copy_rows(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                             int64_t rows, size_t width) {
    for (int64_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, width);
}

// A call to memcpy would cost more than a narrow row's copy, as when boxes are stacked.
static void copy_band(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                      int64_t rows, int64_t width) {
    switch (width) {
    case 1: copy_rows(to, to_stride, from, from_stride, rows, 1); break;
    case 2: copy_rows(to, to_stride, from, from_stride, rows, 2); break;
    case 4: copy_rows(to, to_stride, from, from_stride, rows, 4); break;
    case 8: copy_rows(to, to_stride, from, from_stride, rows, 8); break;
    case 16: copy_rows(to, to_stride, from, from_stride, rows, 16); break;
    default: copy_rows(to, to_stride, from, from_stride, rows, (size_t)width);
    }
}

static const Band *first_band_past(const Job *job, int64_t column) {
    int64_t low = 0, high = job->band_count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (job->bands[middle].column + job->bands[middle].width <= column)
            low = middle + 1;
        else
            high = middle;
    }
    return job->bands + low;
}

static void copy_blocks(void *context, int64_t begin, int64_t end) {
    const Job *job = context;
    while (begin < end) {
        int64_t row = begin / job->blocks_per_row * job->rows_per_block;
        int64_t rows = smaller(job->rows_per_block, job->rows - row);
        int64_t block = begin % job->blocks_per_row;
        int64_t blocks = smaller(end - begin, job->blocks_per_row - block);
        int64_t left = block * BLOCK_BYTES, right = left + blocks * BLOCK_BYTES;
        const Band *band = first_band_past(job, left);
        for (; band < job->bands + job->band_count && band->column < right; band++) {
            int64_t column = larger(left, band->column);
            copy_band(job->result + row * job->row_bytes + column, job->row_bytes,
                      band->first + row * band->stride + (column - band->column), band->stride,
                      rows, smaller(right, band->column + band->width) - column);
        }
        begin += blocks;
    }
}

static bool describe_band(const View *piece, const View *result, int64_t rows, Band *band) {
    if (!view_is_on_host(result) || piece->dtype != result->dtype) return false;
    View matrix = *piece;
    Shape shape = {2, {rows, view_count(piece) / rows}};
    if (!view_try_reshape(&matrix, &shape)) return false;
    int64_t size = dtype_size(piece->dtype);
    band->first = view_data(piece);
    band->width = shape.sizes[1] * size;
    band->stride = matrix.strides[0] * size;
    return matrix.strides[1] == 1 || shape.sizes[1] == 1;
}

static Status concat_with(Band bands[], const View *result, const View pieces[], int64_t count,
                          int axis) {
    Job job = {.bands = bands, .rows = 1};
    for (int outer = 0; outer < axis; outer++) job.rows *= result->shape.sizes[outer];
    job.row_bytes = view_count(result) / job.rows * dtype_size(result->dtype);
    int64_t step_bytes = job.row_bytes / result->shape.sizes[axis];

    for (int64_t i = 0, start = 0; i < count; start += pieces[i++].shape.sizes[axis]) {
        if (pieces[i].shape.sizes[axis] == 0) continue;
        if (describe_band(&pieces[i], result, job.rows, &bands[job.band_count])) {
            bands[job.band_count++].column = start * step_bytes;
            continue;
        }
        View part = *result;
        view_slice(&part, axis, start, pieces[i].shape.sizes[axis], 1);
        TRY(view_assign(&part, &pieces[i]));
    }
    if (job.band_count == 0) return OK;

    job.result = view_data(result);
    job.rows_per_block = larger(BLOCK_BYTES / job.row_bytes, 1);
    job.blocks_per_row = divide_up(job.row_bytes, BLOCK_BYTES);
    int64_t blocks = divide_up(job.rows, job.rows_per_block) * job.blocks_per_row;
    parallel_for(blocks, 2 * job.rows * job.row_bytes / blocks, copy_blocks, &job);
    return OK;
}

Status concat_into(const View *result, const View pieces[], int64_t count, int axis) {
    if (view_count(result) == 0) return OK;
    Band few[FEW_BANDS];
    if (count <= FEW_BANDS) return concat_with(few, result, pieces, count, axis);

    void *many;
    size_t bytes = (size_t)count * sizeof(Band);
    TRY(memory_allocate(bytes, &many));
    Status status = concat_with(many, result, pieces, count, axis);
    memory_release(many, bytes);
    return status;
}
