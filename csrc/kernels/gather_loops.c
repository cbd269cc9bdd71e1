#include "kernels/gather_loops.h"

enum { ITEMS_AHEAD = 48, ROWS_AHEAD = 8, ROW_BYTES_AHEAD = 256, GROUP = 8, LONG_ROW_BYTES = 2048 };

ALWAYS_INLINE int64_t load_index(int64_t size, const void *index, int64_t i) {
    return size == 4 ? ((const int32_t *)index)[i] : ((const int64_t *)index)[i];
}

ALWAYS_INLINE bool resolve(int64_t size, int64_t count, int64_t *offsets, const void *index,
                           const int64_t *earlier, int64_t bound, int64_t stride) {
    // The usual indices need no repair, and sign bits alone tell: AVX2 compares int64 slowly.
    int64_t signs = 0, zero = 0;
    // Another thread may change an index, so the value checked must be the value kept. Without a
    // zero that it cannot see through, gcc reads memory once for each.
    __asm__("" : "+r"(zero)); // NOLINT(portability-no-assembler)
    VECTORIZE
    for (int64_t i = 0; i < count; i++) {
        int64_t position = load_index(size, index, i) ^ zero;
        signs |= position | (bound - 1 - position);
        offsets[i] = position;
    }
    int64_t outside = 0;
    for (int64_t i = 0; signs < 0 && i < count; i++) {
        int64_t position = offsets[i] + (offsets[i] < 0 ? bound : 0);
        int64_t is_outside = (uint64_t)position >= (uint64_t)bound;
        outside |= is_outside;
        offsets[i] = is_outside ? 0 : position;
    }

    if (stride != 1 && (uint64_t)(bound | stride) <= UINT32_MAX) {
        uint64_t narrow = (uint32_t)stride; // a 32-bit product is one instruction in every set
        for (int64_t i = 0; i < count; i++) offsets[i] = (int64_t)((uint32_t)offsets[i] * narrow);
    } else if (stride != 1) {
        for (int64_t i = 0; i < count; i++) offsets[i] *= stride;
    }
    if (earlier) {
        VECTORIZE
        for (int64_t i = 0; i < count; i++) offsets[i] += earlier[i];
    }
    return !outside;
}

static bool from_int32(int64_t count, int64_t *offsets, const void *index, const int64_t *earlier,
                       int64_t bound, int64_t stride) {
    return resolve(4, count, offsets, index, earlier, bound, stride);
}

static bool from_int64(int64_t count, int64_t *offsets, const void *index, const int64_t *earlier,
                       int64_t bound, int64_t stride) {
    return resolve(8, count, offsets, index, earlier, bound, stride);
}

ALWAYS_INLINE void look_up_line(int64_t size, int64_t count, char *to, const char *from,
                                int64_t from_step, const int64_t *offsets, bool is_far) {
    int64_t i = 0;
    if (is_far) {
#pragma GCC unroll 4
        for (int64_t ahead = ITEMS_AHEAD; ahead < count; ahead++, i++) {
            __builtin_prefetch(from + ahead * from_step + offsets[ahead] * size);
            memcpy(to + i * size, from + i * from_step + offsets[i] * size, size);
        }
    }
#pragma GCC unroll 8
    for (; i < count; i++) memcpy(to + i * size, from + i * from_step + offsets[i] * size, size);
}

// Reads in random order hide from the CPU's prefetcher that the rows come one after another, so
// this fetches the next row, a little with each group of items.
ALWAYS_INLINE void look_up_before_next_row(int64_t size, int64_t count, char *to, const char *from,
                                           int64_t row_stride, const int64_t *offsets) {
    int64_t i = 0, step = row_stride * GROUP / count + 1;
    for (const char *next = from + row_stride; i + GROUP <= count; i += GROUP, next += step) {
        __builtin_prefetch(next, 0, 2);
        look_up_line(size, GROUP, to + i * size, from, 0, offsets + i, false);
    }
    look_up_line(size, count - i, to + i * size, from, 0, offsets + i, false);
}

ALWAYS_INLINE void look_up_items(int64_t size, int64_t rows, int64_t columns, Block to, Block from,
                                 Block offsets, bool is_far) {
    bool reads_most_of_row =
        from.row_stride >= LONG_ROW_BYTES && from.row_stride * GROUP <= 2 * CACHE_LINE * columns;
    for (int64_t row = 0; row < rows; row++) {
        char *line = to.data + row * to.row_stride;
        const char *source = from.data + row * from.row_stride;
        const int64_t *at = (const int64_t *)(offsets.data + row * offsets.row_stride);
        if (from.column_stride == 0 && reads_most_of_row)
            look_up_before_next_row(size, columns, line, source, from.row_stride, at);
        else if (from.column_stride == 0)
            look_up_line(size, columns, line, source, 0, at, is_far);
        else
            look_up_line(size, columns, line, source, from.column_stride, at, is_far);
    }
}

ALWAYS_INLINE const char *find_row(int64_t size, Block from, Block offsets, int64_t row) {
    int64_t offset = *(const int64_t *)(offsets.data + row * offsets.row_stride);
    return from.data + row * from.row_stride + offset * size;
}

ALWAYS_INLINE void look_up_rows(int64_t size, int64_t rows, int64_t columns, Block to, Block from,
                                Block offsets, bool is_far) {
    // The start of a row is enough: the CPU's own prefetcher follows on from there.
    int64_t bytes_ahead = is_far ? smaller(columns * size, ROW_BYTES_AHEAD) : 0;
    for (int64_t row = 0; row < rows; row++) {
        const char *coming = find_row(size, from, offsets, smaller(row + ROWS_AHEAD, rows - 1));
        for (int64_t byte = 0; byte < bytes_ahead; byte += CACHE_LINE)
            __builtin_prefetch(coming + byte);

        char *line = to.data + row * to.row_stride;
        const char *source = find_row(size, from, offsets, row);
        if (from.column_stride == size)
            copy_row(line, source, (size_t)(columns * size));
        else
            for (int64_t i = 0; i < columns; i++)
                memcpy(line + i * size, source + i * from.column_stride, size);
    }
}

ALWAYS_INLINE void look_up(int64_t size, int64_t rows, int64_t columns, Block to, Block from,
                           Block offsets, bool is_far) {
    if (offsets.column_stride == 0)
        look_up_rows(size, rows, columns, to, from, offsets, is_far);
    else
        look_up_items(size, rows, columns, to, from, offsets, is_far);
}

#define DEFINE_LOOKUP(size)                                                                        \
    static void look_up_##size(int64_t rows, int64_t columns, const Block *to, const Block *from,  \
                               const Block *offsets, bool is_far) {                                \
        look_up(size, rows, columns, *to, *from, *offsets, is_far);                                \
    }
FOR_EACH_ITEM_SIZE(DEFINE_LOOKUP)

const GatherLoops THIS_SET(gather_loops) = {
    from_int32, from_int64, {look_up_1, look_up_2, look_up_4, look_up_8, look_up_16}};
