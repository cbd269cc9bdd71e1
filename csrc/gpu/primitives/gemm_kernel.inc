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

// Runs `statement` for each `turn` of this thread at staging `lines` rows of A or columns of B,
// with its `term` and `line`. What lies side by side in memory goes to neighbouring threads, or
// with TAKES_RUNS to one.
#define EACH_TURN(lines, is_along_terms, statement)                                                \
    _Pragma("unroll 8") for (int turn = 0; turn < (lines) * DEPTH / THREADS; turn++) {             \
        unsigned at =                                                                              \
            TAKES_RUNS ? place * ((lines) * DEPTH / THREADS) + turn : turn * THREADS + place;      \
        int line = (is_along_terms) ? at / DEPTH : at % (lines);                                   \
        int term = (is_along_terms) ? at % DEPTH : at / (lines);                                   \
        statement;                                                                                 \
    }
#define EACH_OF_A(statement) EACH_TURN(TILE_ROWS, n.a.column == 1, statement)
#define EACH_OF_B(statement) EACH_TURN(TILE_COLUMNS, n.b.row == 1, statement)

#define FOR_SUMS(i, j)                                                                             \
    FOR_UNROLLED (i, ROWS)                                                                         \
        FOR_UNROLLED (j, COLUMNS)

IN_GROUPS_OF(THREADS)
KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2,
                GLOBAL char *memory3, GLOBAL char *memory4, GLOBAL char *memory5, Call call) {
    SHARED Real room[(int)STAGED > (int)SUMS ? (int)STAGED : (int)SUMS]
        __attribute__((aligned(16)));
    LOCAL Real *staged_a = room, *staged_b = room + DEPTH * A_PITCH;
    const Tiling n = call.numbers.tiling;
    const unsigned place = LOCAL_ID;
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
#define A_AT(term, line) a[(line) * n.a.row + taps[term].weight]
#define B_AT(term, line) patch_value(b, patches.sizes, corners[line], taps[term])
#define RESULT_AT(column) result_offsets[column]
#else
    Index bias_start = top * n.bias.row + left * n.bias.column;
    Index result_start = (matrix * n.rows + top) * n.columns + left;
    GLOBAL const A *a = TENSOR(A, 1) + walk_to(call.numbers.a, matrix) + top * n.a.row;
    GLOBAL const B *b = TENSOR(B, 2) + walk_to(call.numbers.b, matrix) + left * n.b.column;
#define A_AT(term, line) a[(line) * n.a.row + (start + term) * n.a.column]
#define B_AT(term, line) b[(start + term) * n.b.row + (line) * n.b.column]
#define RESULT_AT(column) column
#endif

    const int own_row = place / ACROSS * ROWS, own_column = place % ACROSS * RUN;
#define OWN_COLUMN(j) (own_column + (j) / RUN * (ACROSS * RUN) + (j) % RUN)
    Real sums[ROWS][COLUMNS];
    FOR_SUMS (i, j) sums[i][j] = 0;

    // While the staged terms are multiplied, the next ones are on their way into registers. Past an
    // edge the last term or line is read again, and what comes of that is never used.
    Index end = n.joins ? 0 : least((split + 1) * n.split_depth, n.depth);
    int staged = 0;
    for (Index start = split * n.split_depth; start < end || staged > 0; start += DEPTH) {
        A next_a[TILE_ROWS * DEPTH / THREADS];
        B next_b[TILE_COLUMNS * DEPTH / THREADS];
        int last = (int)least(DEPTH, end - start) - 1;
#if IS_CONVOLUTION
        if ((int)place <= last) taps[place] = tap_of(patches, start + place);
#endif
        BARRIER();
        if (last >= 0) {
            EACH_OF_A(next_a[turn] = A_AT(least(term, last), least(line, height - 1)))
            EACH_OF_B(next_b[turn] = B_AT(least(term, last), least(line, width - 1)))
        }
        if (own_row < height) {
#pragma unroll 4
            for (int term = 0; term < staged; term++) {
                FOR_SUMS (i, j)
                    sums[i][j] =
                        REAL(mul_add)(staged_a[term * A_PITCH + own_row + i],
                                      staged_b[term * B_PITCH + OWN_COLUMN(j)], sums[i][j]);
            }
        }
        BARRIER();
        if (last >= 0) {
            EACH_OF_A(staged_a[term * A_PITCH + line] = load_A(next_a[turn]))
            EACH_OF_B(staged_b[term * B_PITCH + line] = load_B(next_b[turn]))
        }
        staged = last + 1;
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
