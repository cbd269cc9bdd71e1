#include "kernels/movement/copy_loops.h"

#include "kernels/movement/transpose.h"

enum { SHORT_ROW = 8 };

ALWAYS_INLINE Block flipped(Block block) {
    return (Block){block.data, block.column_stride, block.row_stride};
}

ALWAYS_INLINE void copy_line(int64_t size, int64_t count, char *to, int64_t to_step,
                             const char *from, int64_t from_step) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, size);
}

// The inner loop takes the longer side when rows are short.
ALWAYS_INLINE void copy_items(int64_t size, int64_t rows, int64_t columns, Block to, Block from) {
    if (columns < SHORT_ROW && rows > columns) {
        int64_t lines = columns;
        columns = rows, rows = lines, to = flipped(to), from = flipped(from);
    }
    for (int64_t row = 0; row < rows; row++)
        copy_line(size, columns, block_from(to, row, 0).data, to.column_stride,
                  block_from(from, row, 0).data, from.column_stride);
}

ALWAYS_INLINE void fill_rows(int64_t size, int64_t rows, int64_t columns, Block to, Block from) {
    for (int64_t row = 0; row < rows; row++) {
        char item[16], *line = block_from(to, row, 0).data;
        memcpy(item, block_from(from, row, 0).data, size);
        for (int64_t i = 0; i < columns; i++) memcpy(line + i * size, item, size);
    }
}

// Into dense rows, doubling what is there already.
ALWAYS_INLINE void repeat_row(int64_t size, int64_t rows, int64_t columns, Block to, Block from) {
    copy_line(size, columns, to.data, size, from.data, from.column_stride);
    for (int64_t done = to.row_stride, all = rows * to.row_stride; done < all; done *= 2)
        copy_row(to.data + done, to.data, (size_t)smaller(done, all - done));
}

// Goes by patches one cache line wide on both sides, so that no line is needed twice, which
// keeps strides that are powers of two from evicting lines half used.
ALWAYS_INLINE void transpose(int64_t size, int64_t rows, int64_t columns, Block to, Block from) {
    int64_t height = SQUARE_BYTES / size, width = STRIP_BYTES / size, patch = CACHE_LINE / size;
    int64_t whole_rows = rows - rows % height, whole_columns = columns - columns % width;
    for (int64_t first = 0; first < whole_columns; first += patch) {
        int64_t last = smaller(first + patch, whole_columns);
        for (int64_t row = 0; row < whole_rows; row += height)
            for (int64_t column = first; column < last; column += width)
                transpose_strip(size, block_from(to, row, column).data, to.row_stride,
                                block_from(from, row, column).data, from.column_stride);
    }
    copy_items(size, whole_rows, columns - whole_columns, block_from(to, 0, whole_columns),
               block_from(from, 0, whole_columns));
    copy_items(size, rows - whole_rows, columns, block_from(to, whole_rows, 0),
               block_from(from, whole_rows, 0));
}

// From interleaved items, such as an image's pixels, to one row for each of `planes` channels. With
// that count a constant, compilers turn this and its inverse into shuffles.
ALWAYS_INLINE void split_planes(int64_t size, int64_t planes, int64_t count, Block to,
                                const char *from) {
    VECTORIZE
    for (int64_t i = 0; i < count; i++)
        for (int64_t plane = 0; plane < planes; plane++)
            memcpy(to.data + plane * to.row_stride + i * size, from + (i * planes + plane) * size,
                   size);
}

ALWAYS_INLINE void join_planes(int64_t size, int64_t planes, int64_t count, char *to, Block from) {
    VECTORIZE
    for (int64_t i = 0; i < count; i++)
        for (int64_t plane = 0; plane < planes; plane++)
            memcpy(to + (i * planes + plane) * size,
                   from.data + plane * from.column_stride + i * size, size);
}

// A transposition that is too narrow for `transpose` on one side. Returns whether it was one.
ALWAYS_INLINE bool transpose_planes(int64_t size, int64_t planes, int64_t rows, int64_t columns,
                                    Block to, Block from) {
    if (size > 4) return false;
    if (rows == planes && from.column_stride == planes * size)
        split_planes(size, planes, columns, to, from.data);
    else if (columns == planes && to.row_stride == planes * size)
        join_planes(size, planes, rows, to.data, from);
    else
        return false;
    return true;
}

ALWAYS_INLINE void copy_block(int64_t size, int64_t rows, int64_t columns, Block to, Block from) {
    bool to_is_dense = to.column_stride == size;
    if (to.data == from.data) return;
    if (to_is_dense && from.row_stride == 0 && to.row_stride == columns * size &&
        rows > SHORT_ROW && columns * size < CACHE_LINE) {
        repeat_row(size, rows, columns, to, from);
    } else if (to_is_dense && from.column_stride == size) {
        for (int64_t row = 0; row < rows; row++)
            copy_row(block_from(to, row, 0).data, block_from(from, row, 0).data,
                     (size_t)(columns * size));
    } else if (to_is_dense && from.column_stride == 0 && columns >= SHORT_ROW) {
        fill_rows(size, rows, columns, to, from);
    } else if (to_is_dense && from.row_stride == size && from.column_stride != 0) {
        if (!transpose_planes(size, 2, rows, columns, to, from) &&
            !transpose_planes(size, 3, rows, columns, to, from) &&
            !transpose_planes(size, 4, rows, columns, to, from))
            transpose(size, rows, columns, to, from);
    } else {
        copy_items(size, rows, columns, to, from);
    }
}

#define DEFINE_COPY(size)                                                                          \
    static void copy_##size(int64_t rows, int64_t columns, const Block *to, const Block *from) {   \
        copy_block(size, rows, columns, *to, *from);                                               \
    }
FOR_EACH_ITEM_SIZE(DEFINE_COPY)

const CopyLoops THIS_SET(copy_loops) = {{copy_1, copy_2, copy_4, copy_8, copy_16}};
