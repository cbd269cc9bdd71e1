#include "kernels/gemm/tile_loops.h"

#include "kernels/vector.h"

// Six rows of sums take three quarters of the registers, and leave room for a row of b.
#define TILE_VECTORS (VECTOR_REGISTERS / 8)

enum { PANEL = TILE_VECTORS * LANES, STEPS_PER_FETCH = 32, LINE_FLOATS = CACHE_LINE / 4 };

// The rows of a that the next tiles will read. A weight is read once per call, from far away, and
// asking for it a few lines at a time hides that wait behind the arithmetic.
typedef struct {
    uintptr_t row; // an address that may lie outside any object, as a prefetch's may
    int64_t done, rows_left, lines_per_fetch;
} NextRows;

// One tile at a time moves over the product.
typedef struct {
    const BlockProduct *product;
    const int32_t *offsets;
    const float *a, *b;
    float *c;
    Addend addend;
    int64_t last_lanes; // of the tile's last vector
    NextRows next;
} Tile;

ALWAYS_INLINE void fetch_next_rows(NextRows *next, const BlockProduct *product) {
    for (int64_t lines = next->lines_per_fetch; lines > 0 && next->rows_left > 0; lines--) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const float *)next->row + next->done, 0, 2);
        if ((next->done += LINE_FLOATS) < product->depth + LINE_FLOATS - 1) continue;
        next->done = 0;
        next->row += (uintptr_t)product->a_stride * sizeof(float);
        next->rows_left--;
    }
}

#define FOR_ROWS UNROLLED for (int row = 0; row < rows; row++)
#define FOR_VECTORS UNROLLED for (int v = 0; v < vectors; v++)

typedef Floats Sums[TILE_ROWS][TILE_VECTORS];

ALWAYS_INLINE void add_terms(int rows, int vectors, bool indirect, Sums sums, const Tile *tile,
                             int64_t begin, int64_t end) {
    int64_t a_stride = tile->product->a_stride, b_stride = tile->product->b.row_stride;
    const float *a = tile->a;
#pragma GCC unroll 2
    for (int64_t k = begin; k < end; k++) {
        const float *b = tile->b + (indirect ? tile->offsets[k] : k * b_stride);
        Floats terms[TILE_VECTORS];
        const float *later =
            indirect ? tile->b + tile->offsets[k + ROWS_AHEAD] : b + ROWS_AHEAD * b_stride;
        FOR_VECTORS if (v * LANES % LINE_FLOATS == 0) __builtin_prefetch(later + v * LANES);
        FOR_VECTORS terms[v] = load_floats(b + v * LANES);
        FOR_ROWS {
            Floats factor = splat(a[row * a_stride + k]);
            FOR_VECTORS sums[row][v] = mul_add(factor, terms[v], sums[row][v]);
        }
    }
}

ALWAYS_INLINE void store_sums(int rows, int vectors, Sums sums, const Tile *tile, Addend addend) {
    int64_t last_lanes = tile->last_lanes, c_stride = tile->product->c_stride;
    float *c = tile->c;
    if (addend.matrix) {
        FOR_ROWS FOR_VECTORS {
            const float *from = addend.matrix + row * addend.stride + v * LANES;
            sums[row][v] += v + 1 < vectors ? load_floats(from) : load_some(from, last_lanes);
        }
    } else if (addend.by_row) {
        FOR_ROWS FOR_VECTORS sums[row][v] += addend.by_row[row];
    }
    FOR_ROWS FOR_VECTORS {
        float *to = c + row * c_stride + v * LANES;
        if (v + 1 < vectors)
            store_floats(to, sums[row][v]);
        else
            store_some(to, sums[row][v], last_lanes);
    }
}

ALWAYS_INLINE void multiply_tile(int rows, int vectors, bool indirect, Tile *tile) {
    int64_t depth = tile->product->depth, c_stride = tile->product->c_stride;
    Addend addend = tile->addend;
    FOR_ROWS FOR_VECTORS if (v * LANES % LINE_FLOATS == 0)
        __builtin_prefetch(tile->c + row * c_stride + v * LANES, 1);

    for (int64_t chain = 0; chain < depth; chain += CHAIN) {
        Sums sums;
        FOR_ROWS FOR_VECTORS sums[row][v] = splat(0);
        int64_t end = smaller(chain + CHAIN, depth);
        for (int64_t k = chain; k < end; k += STEPS_PER_FETCH) {
            fetch_next_rows(&tile->next, tile->product);
            add_terms(rows, vectors, indirect, sums, tile, k, smaller(k + STEPS_PER_FETCH, end));
        }
        store_sums(rows, vectors, sums, tile, addend);
        addend = (Addend){tile->c, c_stride};
    }
}

#define DEFINE_TILE(rows, vectors)                                                                 \
    static void strided_##rows##_##vectors(Tile *tile) {                                           \
        multiply_tile(rows, vectors, false, tile);                                                 \
    }                                                                                              \
    static void indirect_##rows##_##vectors(Tile *tile) {                                          \
        multiply_tile(rows, vectors, true, tile);                                                  \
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
static void (*const TILES[TILE_ROWS][TILE_VECTORS][2])(Tile *) = {EACH_TILE(LIST_TILE)};

// A few rows at the end would leave the multipliers waiting, so the last two tiles share them.
static int64_t tile_height(int64_t rows_left) {
    if (rows_left <= TILE_ROWS) return rows_left;
    return rows_left < TILE_ROWS + 4 ? (rows_left + 1) / 2 : TILE_ROWS;
}

static void multiply(const BlockProduct *product, Panels panels) {
    Tile tile = {.product = product, .offsets = panels.offsets};
    int64_t lines_per_fetch = 0;
    if (product->is_a_far) {
        int64_t fetches =
            divide_up(product->columns, PANEL) * divide_up(product->depth, STEPS_PER_FETCH);
        lines_per_fetch = divide_up(TILE_ROWS * (product->depth / LINE_FLOATS + 2), fetches);
    }
    for (int64_t row = 0, rows; row < product->rows; row += rows) {
        rows = tile_height(product->rows - row);
        tile.a = product->a + row * product->a_stride;
        uintptr_t next_row =
            (uintptr_t)tile.a + (uintptr_t)(rows * product->a_stride) * sizeof(float);
        tile.next = (NextRows){next_row, 0, TILE_ROWS, lines_per_fetch};
        for (int64_t column = 0; column < product->columns; column += PANEL) {
            int64_t columns = smaller(PANEL, product->columns - column);
            int64_t vectors = divide_up(columns, LANES);
            tile.b = (const float *)product->b.data + column / PANEL * panels.panel_stride;
            tile.c = product->c + row * product->c_stride + column;
            tile.addend = addend_from(product->addend, row, column);
            tile.last_lanes = columns - (vectors - 1) * LANES;
            TILES[rows - 1][vectors - 1][panels.offsets != NULL](&tile);
        }
    }
}

const TileLoops THIS_SET(tile_loops) = {
    .lanes = LANES,
    .panel = PANEL,
    .block_floats = LANES == 16 ? 128 << 10 : 48 << 10,
    .multiply = multiply,
};
