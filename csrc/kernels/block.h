// A rectangle of items in memory, for the kernels that move items without looking at them.
#pragma once

#include "base/compiler.h"

#include <string.h>

typedef struct {
    char *data;
    int64_t row_stride, column_stride; // in bytes
} Block;

ALWAYS_INLINE Block block_from(Block block, int64_t row, int64_t column) {
    block.data += row * block.row_stride + column * block.column_stride;
    return block;
}

// Such kernels come in one version per item size: 1, 2, 4, 8 and 16 bytes.
enum { SIZE_CLASSES = 5 };
static inline int size_class(int64_t item_size) { return __builtin_ctz((unsigned)item_size); }
#define FOR_EACH_ITEM_SIZE(X) X(1) X(2) X(4) X(8) X(16)

// gcc splits a memcpy of 32 bytes in two even where one register holds them.
ALWAYS_INLINE void copy_piece(char *to, const char *from, size_t piece) {
    typedef char Wide __attribute__((vector_size(32), aligned(1), may_alias));
    if (piece == sizeof(Wide))
        *(Wide *)to = *(const Wide *)from;
    else
        memcpy(to, from, piece);
}

// Covers [piece, 2 * piece] bytes with two moves that may overlap.
ALWAYS_INLINE void copy_both_ends(char *to, const char *from, size_t bytes, size_t piece) {
    copy_piece(to, from, piece);
    copy_piece(to + bytes - piece, from + bytes - piece, piece);
}

// memcpy, without the cost of a call for short rows.
ALWAYS_INLINE void copy_row(char *to, const char *from, size_t bytes) {
    if (bytes > 2048) {
        memcpy(to, from, bytes);
    } else if (bytes >= 32) {
        for (size_t done = 0; done + 64 <= bytes; done += 64)
            copy_both_ends(to + done, from + done, 64, 32);
        size_t tail = bytes < 64 ? bytes : 64;
        if (bytes % 64) copy_both_ends(to + bytes - tail, from + bytes - tail, tail, 32);
    } else if (bytes >= 16) {
        copy_both_ends(to, from, bytes, 16);
    } else if (bytes >= 8) {
        copy_both_ends(to, from, bytes, 8);
    } else if (bytes >= 4) {
        copy_both_ends(to, from, bytes, 4);
    } else if (bytes >= 2) {
        copy_both_ends(to, from, bytes, 2);
    } else {
        *to = *from;
    }
}
