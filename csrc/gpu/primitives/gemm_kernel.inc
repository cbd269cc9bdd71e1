// Products and convolutions: result = FINISH(A B + bias). In a convolution (IS_CONVOLUTION) the
// rows of A are a group's filters, and the columns of B are patches, which are gathered as they are
// needed.
//
// A group of DOWN x ACROSS threads takes one tile. It stages DEPTH terms of A and of B at a time in
// its own memory, and each thread keeps ROWS x COLUMNS sums in registers, in runs of RUN columns.
// Where tiles are too few to fill the device, the terms are split among several groups, which leave
// their sums in the workspace, and a second launch joins those.
#include "gpu/primitives/patches.inc"
#include "gpu/primitives/tiling.inc"

typedef struct {
    Tiling tiling;
#if IS_CONVOLUTION
    Patches patches;
#else
    Walk a, b; // over the matrices
#endif
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

enum { TILE_ROWS = DOWN * ROWS, TILE_COLUMNS = ACROSS * COLUMNS, TILE = TILE_ROWS * TILE_COLUMNS };

// The gaps spread the rows over the banks of the group's memory. The staged terms keep their
// alignment, so that a run is one load.
enum { A_PITCH = TILE_ROWS + 4, B_PITCH = TILE_COLUMNS + 4, SUM_PITCH = TILE_COLUMNS + 1 };
enum { STAGED = DEPTH * (A_PITCH + B_PITCH), SUMS = TILE_ROWS * SUM_PITCH };

// Runs `statement` for this thread's share of a grid, so that neighbouring threads take neighbours
// along `inner`. Each takes SHARE at a time.
#define FOR_SHARE(outer, outers, inner, inners, statement)                                         \
    for (int turn = 0; turn < (outers) * (inners) / (THREADS * SHARE); turn++) {                   \
        int first = (turn * THREADS + place) * SHARE, outer = first / (inners);                    \
        UNROLL                                                                                     \
        for (int i = 0; i < SHARE; i++) {                                                          \
            int inner = first % (inners) + i;                                                      \
            statement;                                                                             \
        }                                                                                          \
    }

// Stages `lines` rows of A or columns of B. Either way, memory is read in its own order.
#define STAGE(to, pitch, lines, is_along_terms, value)                                             \
    if (is_along_terms) {                                                                          \
        FOR_SHARE (line, lines, term, DEPTH, (to)[term * (pitch) + line] = (value)) } else {       \
        FOR_SHARE (term, DEPTH, line, lines, (to)[term * (pitch) + line] = (value)) }

IN_GROUPS_OF(THREADS)
KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2,
                GLOBAL char *memory3, GLOBAL char *memory4, GLOBAL char *memory5, Call call) {
    SHARED Real room[(int)STAGED > (int)SUMS ? (int)STAGED : (int)SUMS]
        __attribute__((aligned(16)));
    LOCAL Real *staged_a = room, *staged_b = room + DEPTH * A_PITCH;
    const Tiling n = call.numbers.tiling;
    const int place = LOCAL_ID;
    Index matrix = GROUP_ID, split = take(&matrix, n.splits);
    GLOBAL Real *partial_sums = TENSOR(Real, 5) + matrix * n.splits * TILE;
    Index top = take(&matrix, (n.rows + TILE_ROWS - 1) / TILE_ROWS) * TILE_ROWS;
    Index left = take(&matrix, (n.columns + TILE_COLUMNS - 1) / TILE_COLUMNS) * TILE_COLUMNS;
    int height = (int)least(TILE_ROWS, n.rows - top),
        width = (int)least(TILE_COLUMNS, n.columns - left);

#if IS_CONVOLUTION
    SHARED Corner corners[TILE_COLUMNS];
    SHARED Index result_offsets[TILE_COLUMNS];
    SHARED Tap taps[DEPTH];
    const Patches patches = call.numbers.patches;
    Index filter = matrix * n.rows + top, bias_start = filter, result_start = filter * n.result.row;
    GLOBAL const A *a = TENSOR(A, 1) + filter * n.a.row;
    GLOBAL const Real *b =
        TENSOR(Real, 2) + matrix * patches.taps.channel * patches.strides.channel;
    for (int column = place; column < TILE_COLUMNS; column += THREADS) {
        Voxel pixels = patches.outputs;
        pixels.channel = 1;
        Voxel at = voxel_at(least(left + column, n.columns - 1), pixels, false);
        corners[column] = corner_of(patches, at);
        result_offsets[column] = offset_of(at, patches.result_strides);
    }
#define A_AT(line, term) load_A(a[least(line, height - 1) * n.a.row + taps[term].weight])
#define B_AT(term, column) patch_value(b, patches.sizes, corners[column], taps[term])
#define RESULT_AT(column) result_offsets[column]
#else
    Index bias_start = top * n.bias.row + left * n.bias.column;
    Index result_start = (matrix * n.rows + top) * n.columns + left;
    GLOBAL const A *a = TENSOR(A, 1) + walk_to(call.numbers.a, matrix) + top * n.a.row;
    GLOBAL const B *b = TENSOR(B, 2) + walk_to(call.numbers.b, matrix) + left * n.b.column;
#define A_AT(line, term) load_A(a[least(line, height - 1) * n.a.row + (start + term) * n.a.column])
#define B_AT(term, line) load_B(b[(start + term) * n.b.row + least(line, width - 1) * n.b.column])
#define RESULT_AT(column) column
#endif

    const int own_row = place / ACROSS * ROWS, own_column = place % ACROSS * RUN;
#define OWN_COLUMN(j) (own_column + (j) / RUN * (ACROSS * RUN) + (j) % RUN)
#define FOR_SUMS(i, j)                                                                             \
    UNROLL                                                                                         \
    for (int i = 0; i < ROWS; i++) UNROLL                                                          \
    for (int j = 0; j < COLUMNS; j++)
    Real sums[ROWS][COLUMNS];
    FOR_SUMS (i, j) sums[i][j] = 0;

    Index end = n.joins ? 0 : least((split + 1) * n.split_depth, n.depth);
    for (Index start = split * n.split_depth; start < end; start += DEPTH) {
        int terms = (int)least(DEPTH, end - start);
#if IS_CONVOLUTION
        if (place < terms) taps[place] = tap_of(patches, start + place);
        BARRIER();
#endif
        STAGE(staged_a, A_PITCH, TILE_ROWS, n.a.column == 1, term < terms ? A_AT(line, term) : 0)
        STAGE(staged_b, B_PITCH, TILE_COLUMNS, n.b.row == 1, term < terms ? B_AT(term, line) : 0)
        BARRIER();
        if (own_row < height) {
#pragma unroll 4
            for (int term = 0; term < terms; term++) {
                FOR_SUMS (i, j)
                    sums[i][j] =
                        REAL(mul_add)(staged_a[term * A_PITCH + own_row + i],
                                      staged_b[term * B_PITCH + OWN_COLUMN(j)], sums[i][j]);
            }
        }
        BARRIER();
    }

    // The sums pass through the group's memory, so that they leave in the order of the result's,
    // and the epilogue is compiled once and not for each register.
    FOR_SUMS (i, j) room[(own_row + i) * SUM_PITCH + OWN_COLUMN(j)] = sums[i][j];
    BARRIER();
    int first = n.joins ? (int)split * THREADS + place : place;
    for (int at = first; at < TILE; at += n.joins ? (int)n.splits * THREADS : THREADS) {
        bool is_along_rows = IS_CONVOLUTION && n.result.row == 1;
        int row = is_along_rows ? at % TILE_ROWS : at / TILE_COLUMNS;
        int column = is_along_rows ? at / TILE_ROWS : at % TILE_COLUMNS;
        if (row >= height || column >= width) continue;
        Real value = room[row * SUM_PITCH + column];
        if (n.joins) {
            for (Index part = 0; part < n.splits; part++) value += partial_sums[part * TILE + at];
        } else if (n.splits > 1) {
            partial_sums[split * TILE + at] = value;
            continue;
        }
        if (n.has_bias)
            value += TENSOR(Real, 3)[bias_start + row * n.bias.row + column * n.bias.column];
        Index offset = result_start + row * n.result.row + RESULT_AT(column);
        TENSOR(Real, 0)[offset] = FINISH(value, TENSOR(Real, 4)[offset], n.constants);
    }
}
#endif
