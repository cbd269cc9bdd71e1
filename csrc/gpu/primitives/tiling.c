#include "gpu/primitives/tiling.h"

extern const char gemm_kernel_text[];

// The names are gemm_kernel.inc's.
typedef struct {
    int down, across, rows, columns, run, depth;
    bool takes_runs;
    int enough_groups; // to keep the device busy
} Tile;

// A GPU's tile fits the 32 KB that every group may have. A CPU's driver makes vectors of a thread's
// runs, and a loop of a group's threads.
static Tile tile_for(const Gpu *gpu, DType real, Products products) {
    static const Tile for_gpus[] = {{8, 16, 8, 4, 4, 16, false, 512},
                                    {8, 16, 2, 4, 4, 16, false, 512}};
    static const Tile for_cpus[] = {{16, 4, 4, 16, 16, 64, true, 1},
                                    {4, 4, 4, 16, 16, 32, true, 1}};
    Tile tile =
        (gpu->hardware.vector_bytes > GPU_VECTOR_BYTES ? for_cpus : for_gpus)[products.is_short];
    if (real == DTYPE_FLOAT64) tile.rows /= 2;
    return tile;
}

// One group adds no more terms than the first, so that its error stays small, and a split gives it
// no fewer than the second.
enum { LONGEST_CHAIN = 4096, SHORTEST_CHAIN = 128 };

typedef struct {
    int64_t tiles, splits, split_depth;
} Division;

static Division divide(Tile tile, Products products) {
    int64_t tiles = products.count * divide_up(products.rows, (int64_t)tile.down * tile.rows) *
                    divide_up(products.columns, (int64_t)tile.across * tile.columns);
    int64_t depth = larger(products.depth, 1);
    int64_t splits = larger(smaller(tile.enough_groups / tiles, depth / SHORTEST_CHAIN),
                            divide_up(depth, LONGEST_CHAIN));
    int64_t split_depth = round_up(divide_up(depth, splits), tile.depth);
    return (Division){tiles, divide_up(depth, split_depth), split_depth};
}

Definitions tiled_definitions(const Job *job, const View results[], Products products) {
    Tile tile = tile_for((Gpu *)job_device(job), results->dtype, products);
    Definitions definitions =
        definitions_for(job, results, results->dtype, tile.down * tile.across);
    define(&definitions,
           "enum { DOWN = %d, ACROSS = %d, ROWS = %d, COLUMNS = %d, RUN = %d, DEPTH = %d, "
           "TAKES_RUNS = %d };\n",
           tile.down, tile.across, tile.rows, tile.columns, tile.run, tile.depth, tile.takes_runs);
    return definitions;
}

Status prepare_tiles(const Definitions *definitions, Products products, Prepared *prepared) {
    Definitions all = *definitions;
    Tile tile = tile_for(all.gpu, all.real, products);
    Division division = divide(tile, products);
    int64_t sums = division.tiles * division.splits * all.threads * tile.rows * tile.columns;
    if (division.splits > 1) prepared->workspace_bytes = sums * dtype_size(all.real);
    allow_for(&all, sums);
    return prepare_kernel(&all, gemm_kernel_text, prepared);
}

Status launch_tiles(const Prepared *prepared, Operands operands, Products products,
                    Tiling *tiling) {
    const View *result = operands.tensors[0];
    Tile tile = tile_for((Gpu *)view_device(result), result->dtype, products);
    Division division = divide(tile, products);
    int64_t threads = division.tiles * division.splits * tile.down * tile.across;
    tiling->rows = products.rows;
    tiling->columns = products.columns;
    tiling->depth = products.depth;
    tiling->splits = division.splits;
    tiling->split_depth = division.split_depth;
    TRY(launch_kernel(prepared, operands, threads));
    tiling->joins = true;
    return division.splits > 1 ? launch_kernel(prepared, operands, threads) : OK;
}
