// Seen as a matrix whose rows start at the joined axis, each piece fills a band of columns.
#include "core/primitives/concat.h"

#include "base/thread_pool.h"
#include "cpu/primitives/routines.h"
#include "cpu/workspace.h"

#include <string.h>

enum { BLOCK_BYTES = 16384 };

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
} Bands;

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

static const Band *first_band_past(const Bands *all, int64_t column) {
    int64_t low = 0, high = all->band_count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (all->bands[middle].column + all->bands[middle].width <= column)
            low = middle + 1;
        else
            high = middle;
    }
    return all->bands + low;
}

static void copy_blocks(void *context, int64_t begin, int64_t end) {
    const Bands *all = context;
    while (begin < end) {
        int64_t row = begin / all->blocks_per_row * all->rows_per_block;
        int64_t rows = smaller(all->rows_per_block, all->rows - row);
        int64_t block = begin % all->blocks_per_row;
        int64_t blocks = smaller(end - begin, all->blocks_per_row - block);
        int64_t left = block * BLOCK_BYTES, right = left + blocks * BLOCK_BYTES;
        const Band *band = first_band_past(all, left);
        for (; band < all->bands + all->band_count && band->column < right; band++) {
            int64_t column = larger(left, band->column);
            copy_band(all->result + row * all->row_bytes + column, all->row_bytes,
                      band->first + row * band->stride + (column - band->column), band->stride,
                      rows, smaller(right, band->column + band->width) - column);
        }
        begin += blocks;
    }
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    reserve_workspace(prepared, job->input_count * (int64_t)sizeof(Band));
    return OK;
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    int axis = *(const int *)job->options;
    int64_t size = dtype_size(results->dtype);
    Band *bands = (Band *)view_data(memory);
    Bands all = {.result = view_data(results), .bands = bands, .rows = 1};
    for (int outer = 0; outer < axis; outer++) all.rows *= results->shape.sizes[outer];

    for (const View *piece = job->inputs; piece < job->inputs + job->input_count; piece++) {
        int64_t width = view_count(piece) / all.rows * size, stride;
        if (width == 0 || !is_band(piece, axis, &stride)) continue;
        bands[all.band_count++] = (Band){view_data(piece), all.row_bytes, width, stride * size};
        all.row_bytes += width;
    }
    all.rows_per_block = larger(BLOCK_BYTES / larger(all.row_bytes, 1), 1);
    all.blocks_per_row = divide_up(all.row_bytes, BLOCK_BYTES);
    int64_t blocks = divide_up(all.rows, all.rows_per_block) * all.blocks_per_row;
    parallel_for(blocks, 2 * all.rows * all.row_bytes / larger(blocks, 1), copy_blocks, &all);
    return OK;
}

const Routine concat_routine = {&concat_primitive, prepare, execute};
