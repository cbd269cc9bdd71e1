#include "kernels/gemm/pack_loops.h"

#include "kernels/gemm/widen.h"

typedef struct {
    int64_t rows, columns;
    float *to;
    int64_t to_stride;
    Matrix from;
    bool pads;
} Packing;

// Zipping the upper rows with the lower ones, log2(LANES) times over, is a transposition.
ALWAYS_INLINE void transpose_square(Floats rows[LANES]) {
    Floats zipped[LANES];
#if LANES == 8 // AVX2 zips only within each half, so the halves change places in a last step
    UNROLLED for (int round = 0; round < 2; round++) {
        UNROLLED for (int i = 0; i < LANES; i += 2) {
            int upper = i / 4 * 4 + i / 2 % 2;
            zipped[i] = _mm256_unpacklo_ps(rows[upper], rows[upper + 2]);
            zipped[i + 1] = _mm256_unpackhi_ps(rows[upper], rows[upper + 2]);
        }
        UNROLLED for (int i = 0; i < LANES; i++) rows[i] = zipped[i];
    }
    UNROLLED for (int i = 0; i < LANES / 2; i++) {
        rows[i] = _mm256_permute2f128_ps(zipped[i], zipped[i + 4], 0x20);
        rows[i + 4] = _mm256_permute2f128_ps(zipped[i], zipped[i + 4], 0x31);
    }
#else
    UNROLLED for (int span = 1; span < LANES; span *= 2) {
        UNROLLED for (int i = 0; i < LANES; i += 2) {
            zipped[i] = zip_low(rows[i / 2], rows[(i + LANES) / 2]);
            zipped[i + 1] = zip_high(rows[i / 2], rows[(i + LANES) / 2]);
        }
        UNROLLED for (int i = 0; i < LANES; i++) rows[i] = zipped[i];
    }
#endif
}

// Of a square, `columns` are read and `rows` are written, `written` floats of each.
ALWAYS_INLINE void turn_square(DType dtype, int64_t rows, int64_t columns, int64_t written,
                               float *to, int64_t to_stride, const char *from,
                               int64_t from_stride) {
    Floats square[LANES];
    UNROLLED for (int i = 0; i < LANES; i++, from = item_at(dtype, from, from_stride)) square[i] =
        i < columns ? widen_some(dtype, from, rows) : splat(0);
    transpose_square(square);
    UNROLLED for (int i = 0; i < LANES; i++, to += to_stride) {
        if (i >= rows) break;
        if (written == LANES)
            store_floats(to, square[i]);
        else
            store_some(to, square[i], written);
    }
}

ALWAYS_INLINE void pack_columns(DType dtype, Packing p) {
    int64_t stride = p.from.column_stride;
    for (int64_t column = 0; column < p.columns; column += LANES) {
        int64_t columns = smaller(LANES, p.columns - column);
        for (int64_t row = 0; row < p.rows; row += LANES) {
            int64_t rows = smaller(LANES, p.rows - row);
            float *to = p.to + row * p.to_stride + column;
            const char *from = item_at(dtype, p.from.data, column * stride + row);
            if (rows == LANES && columns == LANES)
                turn_square(dtype, LANES, LANES, LANES, to, p.to_stride, from, stride);
            else
                turn_square(dtype, rows, columns, p.pads ? LANES : columns, to, p.to_stride, from,
                            stride);
        }
    }
}

ALWAYS_INLINE void pack_rows(DType dtype, Packing p) {
    int64_t rest = p.columns % LANES, whole = p.columns - rest;
    for (int64_t row = 0; row < p.rows; row++) {
        float *to = p.to + row * p.to_stride;
        const char *from = item_at(dtype, p.from.data, row * p.from.row_stride);
        for (int64_t i = 0; i < whole; i += LANES) {
            store_floats(to + i, widen_all(dtype, item_at(dtype, from, i)));
            KEEP_APART();
        }
        if (rest == 0) continue;
        Floats last = widen_some(dtype, item_at(dtype, from, whole), rest);
        store_some(to + whole, last, p.pads ? LANES : rest);
    }
}

ALWAYS_INLINE void pack_scattered(DType dtype, Packing p) {
    for (int64_t row = 0; row < p.rows; row++) {
        float *to = p.to + row * p.to_stride;
        const char *from = item_at(dtype, p.from.data, row * p.from.row_stride);
        if (p.pads) store_floats(to + (p.columns - 1) / LANES * LANES, splat(0));
        for (int64_t i = 0; i < p.columns; i++)
            to[i] = widen_one(dtype, item_at(dtype, from, i * p.from.column_stride));
    }
}

static void pack_any(Packing p) {
    if (p.from.column_stride == 1 || p.columns == 1)
        FOR_MATRIX_DTYPE(p.from.dtype, pack_rows, p);
    else if (p.from.row_stride == 1)
        FOR_MATRIX_DTYPE(p.from.dtype, pack_columns, p);
    else
        FOR_MATRIX_DTYPE(p.from.dtype, pack_scattered, p);
}

static void copy(int64_t rows, int64_t columns, float *to, int64_t to_stride, Matrix from) {
    pack_any((Packing){rows, columns, to, to_stride, from, .pads = false});
}

static void pack(int64_t rows, int64_t columns, float *to, int64_t to_stride, Matrix from) {
    pack_any((Packing){rows, columns, to, to_stride, from, .pads = true});
}

const PackLoops THIS_SET(pack_loops) = {copy, pack};
