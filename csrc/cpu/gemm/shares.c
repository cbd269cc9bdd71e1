#include "cpu/gemm/shares.h"

enum {
    PARTS_PER_THREAD = 6, // from here on, an odd part out matters little
    FEWEST_OWN_ROWS = 96, // parts that differ in their rows each pack the same b
    LEAST_SHARED_COST = 256 << 10,
};

static void cut_for_threads(Shares *shares, const Gemm *like, int64_t threads) {
    int64_t panels = divide_up(like->columns, shares->gemm.panel);
    int64_t wanted = divide_up(threads, shares->batch);
    if (shares->batch * shares->column_parts >= PARTS_PER_THREAD * threads) return;
    if (shares->batch % threads == 0) return;
    if (like->rows >= FEWEST_OWN_ROWS * threads && shares->gemm.loop == BY_TILES) {
        shares->row_parts = threads;
        return;
    }
    bool is_even =
        panels >= PARTS_PER_THREAD * threads || like->columns % (threads * shares->gemm.panel) == 0;
    if (is_even || like->rows < 2 * (int64_t)TILE_ROWS * threads || shares->gemm.loop != BY_TILES) {
        shares->column_parts = smaller(round_up(shares->column_parts, wanted), panels);
        wanted = divide_up(wanted, shares->column_parts);
    }
    shares->row_parts = smaller(wanted, divide_up(like->rows, TILE_ROWS));
}

Shares plan_shares(const Gemm *like, bool has_packed_b, int64_t batch, Prepared *prepared) {
    Shares shares = {plan_gemm(like, has_packed_b), batch, 1, 1};
    int64_t cost = gemm_cost(like->rows, like->columns, like->depth);
    if (cost >= LEAST_SHARED_COST) {
        shares.column_parts = divide_up(like->columns, shares.gemm.block_columns);
        cut_for_threads(&shares, like, thread_count());
    }
    int64_t parts = shares.row_parts * shares.column_parts;
    shares.part_cost = cost / parts;
    reserve_scratch(prepared, batch * parts, shares.gemm.scratch_bytes);
    return shares;
}

typedef struct {
    const Shares *shares;
    ProductOfBatch product;
    const void *context;
} Batch;

// Where part `index` starts, when `total` is cut into `parts` at multiples of `step`.
static int64_t cut_at(int64_t total, int64_t step, int64_t parts, int64_t index) {
    int64_t steps = divide_up(total, step);
    return smaller((steps / parts * index + smaller(index, steps % parts)) * step, total);
}

static Gemm part_of(const Batch *batch, int64_t index) {
    const Shares *shares = batch->shares;
    int64_t across = shares->column_parts, down = shares->row_parts;
    if (across * down == 1) return batch->product(batch->context, index);
    Gemm whole = batch->product(batch->context, index / (across * down));
    int64_t i = index / across % down, j = index % across;
    int64_t top = cut_at(whole.rows, TILE_ROWS, down, i);
    int64_t left = cut_at(whole.columns, shares->gemm.panel, across, j);
    return gemm_part(&whole, top, cut_at(whole.rows, TILE_ROWS, down, i + 1) - top, left,
                     cut_at(whole.columns, shares->gemm.panel, across, j + 1) - left);
}

static int64_t part_count(const Shares *shares) {
    return shares->batch * shares->row_parts * shares->column_parts;
}

static void run_parts(void *context, int64_t begin, int64_t end, char *scratch) {
    const Batch *batch = context;
    for (int64_t index = begin; index < end; index++) {
        Gemm part = part_of(batch, index);
        run_gemm(&part, &batch->shares->gemm, scratch);
    }
}

void run_shares(const Shares *shares, ProductOfBatch product, const void *context,
                Workspace scratch) {
    Batch batch = {shares, product, context};
    parallel_for_in(scratch, shares->gemm.scratch_bytes, part_count(shares), shares->part_cost,
                    run_parts, &batch);
}
