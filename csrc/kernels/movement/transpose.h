// Transposes in registers. A square has rows of 16 bytes: 16 by 16 bytes, down to one complex128.
// A strip is as many squares side by side as one vector holds.
#pragma once

#include "base/compiler.h"

#include <string.h>

enum { SQUARE_BYTES = 16 };

#if defined(__AVX2__)
#include <immintrin.h>

typedef __m256i StripRow;

ALWAYS_INLINE StripRow load_strip_row(const char *first, int64_t to_next_square) {
    __m256i low = _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)first));
    return _mm256_inserti128_si256(low, _mm_loadu_si128((const __m128i *)(first + to_next_square)),
                                   1);
}

#define ZIP(a, b, bits, half)                                                                      \
    ((half) ? _mm256_unpackhi_epi##bits(a, b) : _mm256_unpacklo_epi##bits(a, b))

#else
typedef uint8_t StripRow __attribute__((vector_size(SQUARE_BYTES)));

ALWAYS_INLINE StripRow load_strip_row(const char *first, int64_t to_next_square) {
    StripRow row;
    memcpy(&row, first, sizeof row);
    return row;
}

// Byte `i` of the interleaved items of one half of two rows, as an index into both rows.
#define ZIPPED(size, half, i)                                                                      \
    ((i) / (size) % 2 * 16 + (half) * 8 + (i) / (size) / 2 * (size) + (i) % (size))
#define ZIPPED_4(s, h, i)                                                                          \
    ZIPPED(s, h, i), ZIPPED(s, h, (i) + 1), ZIPPED(s, h, (i) + 2), ZIPPED(s, h, (i) + 3)
#define ZIPPED_16(s, h) ZIPPED_4(s, h, 0), ZIPPED_4(s, h, 4), ZIPPED_4(s, h, 8), ZIPPED_4(s, h, 12)

#if defined(__clang__)
#define ZIP(a, b, bits, half) __builtin_shufflevector(a, b, ZIPPED_16((bits) / 8, half))
#else
#define ZIP(a, b, bits, half) __builtin_shuffle(a, b, (StripRow){ZIPPED_16((bits) / 8, half)})
#endif
#endif

enum { STRIP_BYTES = sizeof(StripRow) };

ALWAYS_INLINE void zip_rows(int64_t size, StripRow a, StripRow b, StripRow zipped[2]) {
    switch (size) {
    case 1: zipped[0] = ZIP(a, b, 8, 0), zipped[1] = ZIP(a, b, 8, 1); break;
    case 2: zipped[0] = ZIP(a, b, 16, 0), zipped[1] = ZIP(a, b, 16, 1); break;
    case 4: zipped[0] = ZIP(a, b, 32, 0), zipped[1] = ZIP(a, b, 32, 1); break;
    default: zipped[0] = ZIP(a, b, 64, 0), zipped[1] = ZIP(a, b, 64, 1); break;
    }
}

// Zipping the upper rows with the lower ones, log2(side) times over, is a transposition.
ALWAYS_INLINE void transpose_strip(int64_t size, char *to, int64_t to_stride, const char *from,
                                   int64_t from_stride) {
    int64_t side = SQUARE_BYTES / size;
    StripRow rows[SQUARE_BYTES], zipped[SQUARE_BYTES];
    for (int64_t i = 0; i < side; i++)
        rows[i] = load_strip_row(from + i * from_stride, side * from_stride);
#pragma GCC unroll 4
    for (int64_t span = 1; span < side; span *= 2) {
#pragma GCC unroll 8
        for (int64_t i = 0; i < side / 2; i++)
            zip_rows(size, rows[i], rows[i + side / 2], &zipped[2 * i]);
#pragma GCC unroll 16
        for (int64_t i = 0; i < side; i++) rows[i] = zipped[i];
    }
    for (int64_t i = 0; i < side; i++) memcpy(to + i * to_stride, &rows[i], STRIP_BYTES);
}
