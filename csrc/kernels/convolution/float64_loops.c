#include "kernels/convolution/float64_loops.h"

#include "kernels/gemm/matrix.h"
#include "kernels/vector.h"

typedef double Doubles
    __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(double)), may_alias));

enum { ROWS = 4, VECTORS = 2, COLUMNS = VECTORS * LANES / 2 };

ALWAYS_INLINE void multiply_tile(int rows, const Float64Product *p, int64_t top, int64_t left) {
    int64_t columns = smaller(COLUMNS, p->columns - left);
    for (int64_t chain = 0; chain < p->depth; chain += CHAIN) {
        Doubles sums[ROWS][VECTORS] = {0};
        for (int64_t k = chain, end = smaller(chain + CHAIN, p->depth); k < end; k++) {
            const Doubles *terms = (const Doubles *)(p->b + p->offsets[k] + left);
            UNROLLED for (int row = 0; row < rows; row++) UNROLLED for (int v = 0; v < VECTORS; v++)
                sums[row][v] += p->a[(top + row) * p->a_stride + k] * terms[v];
        }
        UNROLLED for (int row = 0; row < rows; row++) {
            double lanes[COLUMNS], *c = p->c + (top + row) * p->c_stride + left;
            double bias = p->bias ? p->bias[top + row] : 0;
            UNROLLED for (int v = 0; v < VECTORS; v++)((Doubles *)lanes)[v] = sums[row][v];
            for (int64_t i = 0; i < columns; i++)
                c[i] = lanes[i] + (chain || p->continues ? c[i] : bias);
        }
    }
}

static void multiply(const Float64Product *product) {
    int64_t top = 0;
    for (; top + ROWS <= product->rows; top += ROWS)
        for (int64_t left = 0; left < product->columns; left += COLUMNS)
            multiply_tile(ROWS, product, top, left);
    for (; top < product->rows; top++)
        for (int64_t left = 0; left < product->columns; left += COLUMNS)
            multiply_tile(1, product, top, left);
}

const Float64Loops THIS_SET(float64_loops) = {multiply};
