#include "kernels/gemm/tile_loops.h"

#include "kernels/gemm/finishing.h"

// Six rows of sums take three quarters of the registers, and leave room for a row of b.
#define TILE_VECTORS (VECTOR_REGISTERS / 8)
#define STORES_SOME_QUICKLY (LANES == 16) // only AVX-512 does it without branches

enum {
    PANEL = TILE_VECTORS * LANES,
    LINE_FLOATS = CACHE_LINE / 4,
    STEPS_PER_FETCH = 32,
    MOST_LINES_PER_FETCH = 16, // a core cannot wait for many more at once
};

// Asking for the upcoming memory a few lines at a time hides the wait behind the arithmetic.
typedef struct {
    uintptr_t line, row_end;
    int64_t rows_left, lines_per_fetch;
} Fetcher;

// Tiles of one size: `down` rows of them with `across` in each, from a corner of the product.
typedef struct {
    const BlockProduct *product;
    Panels panels;
    int64_t row, column, down, across;
    int64_t last_lanes; // of a tile's last vector
    Fetcher fetcher;
} Region;

ALWAYS_INLINE void fetch_some(Fetcher *fetcher, const Upcoming *upcoming) {
    uintptr_t line = fetcher->line;
    uintptr_t end = line + (uintptr_t)fetcher->lines_per_fetch * CACHE_LINE;
    bool ends_row = end >= fetcher->row_end;
    for (; line < (ends_row ? fetcher->row_end : end); line += CACHE_LINE)
        __builtin_prefetch((const void *)line, 0, 2); // NOLINT(performance-no-int-to-ptr)
    fetcher->line = line;
    if (!ends_row) return;
    fetcher->rows_left--;
    fetcher->row_end += (uintptr_t)upcoming->stride;
    fetcher->line = fetcher->row_end - (uintptr_t)upcoming->bytes;
}

#define FOR_ROWS UNROLLED for (int row = 0; row < rows; row++)
#define FOR_VECTORS UNROLLED for (int v = 0; v < vectors; v++)
#define SUM sums[row * vectors + v]

ALWAYS_INLINE void add_terms(int rows, int vectors, Floats sums[], const BlockProduct *product,
                             const int32_t *offsets, const float *a, const float *panel,
                             int64_t begin, int64_t end) {
    int64_t a_stride = product->a_stride, b_stride = product->b.row_stride;
#pragma GCC unroll 2
    for (int64_t k = begin; k < end; k++) {
        const float *b = panel + (offsets ? offsets[k] : k * b_stride);
        const float *later = offsets ? panel + offsets[k + ROWS_AHEAD] : b + ROWS_AHEAD * b_stride;
        Floats terms[TILE_VECTORS];
        FOR_VECTORS if (v * LANES % LINE_FLOATS == 0) __builtin_prefetch(later + v * LANES);
        FOR_VECTORS terms[v] = load_floats(b + v * LANES);
        FOR_ROWS {
            Floats factor = splat(a[row * a_stride + k]);
            FOR_VECTORS SUM = mul_add(factor, terms[v], SUM);
#if defined(__aarch64__) // or gcc loads all the factors first, and spills sums to make room
            if (rows * vectors > 20 && row % 2) KEEP_APART();
#endif
        }
    }
}

ALWAYS_INLINE void add_matrix(int rows, int vectors, Floats sums[], const float *from,
                              int64_t stride, int64_t last_lanes) {
    FOR_ROWS {
        FOR_VECTORS SUM += v + 1 < vectors ? load_floats(from + v * LANES)
                                           : load_some(from + v * LANES, last_lanes);
        from += stride;
    }
}

static __attribute__((noinline)) void store_ends(float *to, int64_t stride, const Floats ends[],
                                                 int rows, int64_t lanes) {
    for (int row = 0; row < rows; row++) store_some(to + row * stride, ends[row], lanes);
}

ALWAYS_INLINE void store_sums(int rows, int vectors, const Floats sums[], float *to, int64_t stride,
                              int64_t last_lanes) {
    FOR_ROWS FOR_VECTORS if (v + 1 < vectors) store_floats(to + row * stride + v * LANES, SUM);
    int v = vectors - 1;
    if (STORES_SOME_QUICKLY || last_lanes == LANES) {
        FOR_ROWS store_some(to + row * stride + v * LANES, SUM, last_lanes);
    } else {
        Floats ends[TILE_ROWS];
        FOR_ROWS ends[row] = SUM;
        store_ends(to + v * LANES, stride, ends, rows, last_lanes);
    }
}

ALWAYS_INLINE void prefetch_tile(int rows, int vectors, const float *first, int64_t stride) {
    FOR_ROWS FOR_VECTORS if (v * LANES % LINE_FLOATS == 0)
        __builtin_prefetch(first + row * stride + v * LANES);
}

ALWAYS_INLINE void multiply_tile(int rows, int vectors, const BlockProduct *product, Region *region,
                                 const int32_t *offsets, int64_t top, int64_t left,
                                 const float *panel) {
    int64_t depth = product->depth, stride = product->c_stride, lanes = region->last_lanes;
    const float *a = product->a + top * product->a_stride, *residual = product->finish.residual;
    float *c = product->c + top * stride + left;
    prefetch_tile(rows, vectors, c, stride);
    if (residual) prefetch_tile(rows, vectors, residual += top * stride + left, stride);

    for (int64_t k = 0; k < depth;) {
        Floats sums[TILE_ROWS * TILE_VECTORS];
        FOR_ROWS FOR_VECTORS SUM = splat(0);
        bool is_first = k == 0;
        for (int64_t end = smaller(k + CHAIN, depth), stop; k < end; k = stop) {
            stop = end;
            if (region->fetcher.rows_left > 0) {
                fetch_some(&region->fetcher, &product->upcoming);
                stop = smaller(k + STEPS_PER_FETCH, end);
            }
            add_terms(rows, vectors, sums, product, offsets, a, panel, k, stop);
        }
        Addend addend = is_first ? addend_from(product->addend, top, left) : (Addend){c, stride};
        if (addend.matrix)
            add_matrix(rows, vectors, sums, addend.matrix, addend.stride, lanes);
        else if (addend.by_row)
            FOR_ROWS FOR_VECTORS SUM += addend.by_row[row];
        if (k == depth) {
            if (residual) add_matrix(rows, vectors, sums, residual, stride, lanes);
            finish_vectors(&product->finish, sums, rows * vectors);
        }
        store_sums(rows, vectors, sums, c, stride, lanes);
    }
}

ALWAYS_INLINE void multiply_region(int rows, int vectors, Region *region, const int32_t *offsets) {
    const BlockProduct product = *region->product; // which no store can change
    int64_t panel_stride = region->panels.panel_stride;
    int64_t bottom = region->row + region->down * rows;
    int64_t right = region->column + region->across * PANEL;
    const float *first = (const float *)product.b.data + region->column / PANEL * panel_stride;
    for (int64_t top = region->row; top < bottom; top += rows) {
        const float *panel = first;
        for (int64_t left = region->column; left < right; left += PANEL, panel += panel_stride)
            multiply_tile(rows, vectors, &product, region, offsets, top, left, panel);
    }
}

#define DEFINE_TILE(rows, vectors)                                                                 \
    static void strided_##rows##_##vectors(Region *region) {                                       \
        multiply_region(rows, vectors, region, NULL);                                              \
    }                                                                                              \
    static void indirect_##rows##_##vectors(Region *region) {                                      \
        if (region->panels.offsets)                                                                \
            multiply_region(rows, vectors, region, region->panels.offsets);                        \
    }
#define LIST_TILE(rows, vectors)                                                                   \
    [(rows) - 1][(vectors) - 1] = {strided_##rows##_##vectors, indirect_##rows##_##vectors},

#define EACH_HEIGHT(X, vectors)                                                                    \
    X(1, vectors) X(2, vectors) X(3, vectors) X(4, vectors) X(5, vectors) X(6, vectors)
#if TILE_VECTORS == 4
#define EACH_TILE(X) EACH_HEIGHT(X, 1) EACH_HEIGHT(X, 2) EACH_HEIGHT(X, 3) EACH_HEIGHT(X, 4)
#else
#define EACH_TILE(X) EACH_HEIGHT(X, 1) EACH_HEIGHT(X, 2)
#endif

EACH_TILE(DEFINE_TILE)
static void (*const TILES[TILE_ROWS][TILE_VECTORS][2])(Region *) = {EACH_TILE(LIST_TILE)};

// The whole panels, and then the rest, of `down` rows of tiles.
static void multiply_rows(Region *region, int64_t rows, int64_t down) {
    if (down == 0) return;
    bool is_indirect = region->panels.offsets != NULL;
    int64_t rest = region->product->columns % PANEL, vectors = divide_up(rest, LANES);
    region->down = down;
    region->column = 0;
    region->across = region->product->columns / PANEL;
    region->last_lanes = LANES;
    if (region->across > 0) TILES[rows - 1][TILE_VECTORS - 1][is_indirect](region);
    region->column = region->across * PANEL;
    region->across = 1;
    region->last_lanes = rest - (vectors - 1) * LANES;
    if (rest > 0) TILES[rows - 1][vectors - 1][is_indirect](region);
    region->row += down * rows;
}

static Fetcher fetcher_for(const BlockProduct *product, int64_t down) {
    const Upcoming *upcoming = &product->upcoming;
    if (upcoming->rows == 0) return (Fetcher){0};
    int64_t fetches =
        down * divide_up(product->columns, PANEL) * divide_up(product->depth, STEPS_PER_FETCH);
    int64_t lines_per_fetch =
        divide_up(divide_up(upcoming->bytes, CACHE_LINE), larger(fetches / upcoming->rows, 1));
    return (Fetcher){upcoming->first, upcoming->first + (uintptr_t)upcoming->bytes, upcoming->rows,
                     smaller(lines_per_fetch, MOST_LINES_PER_FETCH)};
}

// A few rows at the end would leave the multipliers waiting, so all tiles are about as high.
static void multiply(const BlockProduct *product, Panels panels) {
    int64_t down = divide_up(product->rows, TILE_ROWS), taller = product->rows % down;
    Region region = {product, panels, .fetcher = fetcher_for(product, down)};
    multiply_rows(&region, product->rows / down + 1, taller);
    multiply_rows(&region, product->rows / down, down - taller);
}

const TileLoops THIS_SET(tile_loops) = {
    .lanes = LANES,
    .panel = PANEL,
    .block_floats = LANES == 16 ? 128 << 10 : 48 << 10,
    .multiply = multiply,
};
