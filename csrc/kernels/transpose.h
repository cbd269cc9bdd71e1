// Transposes a square of 16-byte rows in registers: 16 by 16 bytes, down to 1 by 1 complex128.
#pragma once

#include "base/compiler.h"

#include <string.h>

enum { SQUARE_BYTES = 16 };
typedef uint8_t SquareRow __attribute__((vector_size(SQUARE_BYTES)));

// Byte `i` of the interleaved items of one half of two rows, as an index into both rows.
#define ZIPPED(size, half, i)                                                                      \
    ((i) / (size) % 2 * 16 + (half) * 8 + (i) / (size) / 2 * (size) + (i) % (size))
#define ZIPPED_4(s, h, i)                                                                          \
    ZIPPED(s, h, i), ZIPPED(s, h, (i) + 1), ZIPPED(s, h, (i) + 2), ZIPPED(s, h, (i) + 3)
#define ZIPPED_16(s, h) ZIPPED_4(s, h, 0), ZIPPED_4(s, h, 4), ZIPPED_4(s, h, 8), ZIPPED_4(s, h, 12)

#if defined(__clang__)
#define ZIP(a, b, size, half) __builtin_shufflevector(a, b, ZIPPED_16(size, half))
#else
#define ZIP(a, b, size, half) __builtin_shuffle(a, b, (SquareRow){ZIPPED_16(size, half)})
#endif

ALWAYS_INLINE void zip_rows(int64_t size, SquareRow a, SquareRow b, SquareRow zipped[2]) {
    switch (size) {
    case 1: zipped[0] = ZIP(a, b, 1, 0), zipped[1] = ZIP(a, b, 1, 1); break;
    case 2: zipped[0] = ZIP(a, b, 2, 0), zipped[1] = ZIP(a, b, 2, 1); break;
    case 4: zipped[0] = ZIP(a, b, 4, 0), zipped[1] = ZIP(a, b, 4, 1); break;
    default: zipped[0] = ZIP(a, b, 8, 0), zipped[1] = ZIP(a, b, 8, 1); break;
    }
}

// Zipping the upper rows with the lower ones, log2(side) times over, is a transposition.
ALWAYS_INLINE void transpose_square(int64_t size, char *to, int64_t to_stride, const char *from,
                                    int64_t from_stride) {
    int64_t side = SQUARE_BYTES / size;
    SquareRow rows[SQUARE_BYTES], zipped[SQUARE_BYTES];
    for (int64_t i = 0; i < side; i++) memcpy(&rows[i], from + i * from_stride, SQUARE_BYTES);
#pragma GCC unroll 4
    for (int64_t span = 1; span < side; span *= 2) {
#pragma GCC unroll 8
        for (int64_t i = 0; i < side / 2; i++)
            zip_rows(size, rows[i], rows[i + side / 2], &zipped[2 * i]);
#pragma GCC unroll 16
        for (int64_t i = 0; i < side; i++) rows[i] = zipped[i];
    }
    for (int64_t i = 0; i < side; i++) memcpy(to + i * to_stride, &rows[i], SQUARE_BYTES);
}
