#include "kernels/gemm/thin_loops.h"

#include "kernels/gemm/widen.h"

enum {
    STREAMS = 8,        // rows or columns of b that are read side by side
    WIDEST_STRIP = 1024 // columns whose sums are kept at once
};

// sums += factors[0] * (b's first row) + ... for `count` rows, in that order.
ALWAYS_INLINE void add_rows(DType dtype, int count, int64_t columns, float *sums,
                            const float *factors, const char *b, int64_t stride) {
    Floats weights[STREAMS];
    UNROLLED for (int k = 0; k < count; k++) weights[k] = splat(factors[k]);
    int64_t i = 0;
    for (; i + LANES <= columns; i += LANES) {
        Floats sum = load_floats(sums + i);
        UNROLLED for (int k = 0; k < count; k++) sum =
            mul_add(weights[k], widen_all(dtype, item_at(dtype, b, k * stride + i)), sum);
        store_floats(sums + i, sum);
    }
    if (i == columns) return;
    Floats sum = load_floats(sums + i);
    for (int k = 0; k < count; k++) {
        Floats terms = widen_some(dtype, item_at(dtype, b, k * stride + i), columns - i);
        sum = mul_add(splat(factors[k]), terms, sum);
    }
    store_floats(sums + i, sum);
}

static void store_sums(int64_t columns, float *c, const float *sums, Addend addend) {
    for (int64_t i = 0; i < columns; i += LANES) {
        int64_t lanes = smaller(LANES, columns - i);
        Floats sum = load_floats(sums + i);
        if (addend.matrix)
            sum += load_some(addend.matrix + i, lanes);
        else if (addend.by_row)
            sum += *addend.by_row;
        store_some(c + i, sum, lanes);
    }
}

ALWAYS_INLINE void weigh_strip(DType dtype, const BlockProduct *p, int64_t left, int64_t columns) {
    _Alignas(CACHE_LINE) float sums[THIN_ROWS * WIDEST_STRIP];
    int64_t pitch = round_up(columns, LANES), stride = p->b.row_stride;
    Addend addend = p->addend;
    for (int64_t chain = 0; chain < p->depth; chain += CHAIN) {
        memset(sums, 0, (size_t)(p->rows * pitch) * sizeof(float));
        for (int64_t k = chain, end = smaller(chain + CHAIN, p->depth), count; k < end;
             k += count) {
            const char *b = item_at(dtype, p->b.data, k * stride + left);
            count = end - k < STREAMS ? 1 : STREAMS;
            for (int64_t row = 0; row < p->rows; row++) {
                const float *factors = p->a + row * p->a_stride + k;
                if (count == STREAMS)
                    add_rows(dtype, STREAMS, columns, sums + row * pitch, factors, b, stride);
                else
                    add_rows(dtype, 1, columns, sums + row * pitch, factors, b, stride);
            }
        }
        for (int64_t row = 0; row < p->rows; row++)
            store_sums(columns, p->c + row * p->c_stride + left, sums + row * pitch,
                       addend_from(addend, row, left));
        addend = (Addend){p->c, p->c_stride};
    }
}

static void weigh_rows(const BlockProduct *product) {
    for (int64_t left = 0; left < product->columns; left += WIDEST_STRIP)
        FOR_MATRIX_DTYPE(product->b.dtype, weigh_strip, product, left,
                         smaller(WIDEST_STRIP, product->columns - left));
}

// Adds up each of `count` vectors, neighbours first, and adds that to its total.
ALWAYS_INLINE void add_lanes(int count, Floats sums[], double totals[]) {
    int vectors = count;
    UNROLLED for (int span = 1; span < LANES; span *= 2) {
        UNROLLED for (int i = 0; i < vectors; i += 2) {
            Floats a = sums[i], b = sums[vectors > 1 ? i + 1 : i];
            sums[i / 2] = even_lanes(a, b) + odd_lanes(a, b);
        }
        vectors = (vectors + 1) / 2;
    }
    UNROLLED for (int i = 0; i < count; i++) totals[i] += sums[i / LANES][i % LANES];
}

// Each lane has chains of its own. They meet in double precision, so a long product stays accurate.
ALWAYS_INLINE void dot(DType dtype, int count, const BlockProduct *p, int64_t row, int64_t column) {
    int64_t stride = p->b.column_stride;
    const float *a = p->a + row * p->a_stride;
    const char *b = item_at(dtype, p->b.data, column * stride);
    double totals[STREAMS] = {0};
    for (int64_t k = 0; k < p->depth;) {
        int64_t end = smaller(k + (int64_t)CHAIN / 2 * LANES, p->depth);
        Floats sums[STREAMS] = {0};
        for (; k + LANES <= end; k += LANES) {
            Floats factors = load_floats(a + k);
            UNROLLED for (int i = 0; i < count; i++) sums[i] =
                mul_add(factors, widen_all(dtype, item_at(dtype, b, i * stride + k)), sums[i]);
        }
        if (k < end) {
            Floats factors = load_some(a + k, end - k);
            UNROLLED for (int i = 0; i < count; i++) {
                Floats terms = widen_some(dtype, item_at(dtype, b, i * stride + k), end - k);
                sums[i] = mul_add(factors, terms, sums[i]);
            }
            k = end;
        }
        add_lanes(count, sums, totals);
    }
    Addend addend = addend_from(p->addend, row, column);
    for (int i = 0; i < count; i++) {
        float start = addend.matrix ? addend.matrix[i] : addend.by_row ? *addend.by_row : 0;
        p->c[row * p->c_stride + column + i] = (float)totals[i] + start;
    }
}

ALWAYS_INLINE void dot_all(DType dtype, const BlockProduct *p) {
    int64_t column = 0;
    for (; column + STREAMS <= p->columns; column += STREAMS)
        for (int64_t row = 0; row < p->rows; row++) dot(dtype, STREAMS, p, row, column);
    for (; column < p->columns; column++)
        for (int64_t row = 0; row < p->rows; row++) dot(dtype, 1, p, row, column);
}

static void dot_columns(const BlockProduct *product) {
    FOR_MATRIX_DTYPE(product->b.dtype, dot_all, product);
}

const ThinLoops THIS_SET(thin_loops) = {weigh_rows, dot_columns};
