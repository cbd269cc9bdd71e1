#include "cpu/primitives/routines.h"
#include "cpu/windows/folding.h"

enum { NARROW_WINDOW = 16, WIDEST_WINDOW = 64 };

static int64_t within(int64_t position, int64_t size) { return smaller(larger(position, 0), size); }

// As in Paddle, a window beyond what is counted has a divisor of 0 or less.
static void sliding_taps(const FoldAxis *axis, int64_t output, Taps *taps) {
    int64_t first = output * axis->slide.stride - axis->slide.before;
    int64_t end = first + axis->slide.taps;
    taps->start = within(first, axis->size);
    taps->length = within(end, axis->size) - taps->start;
    taps->divisor =
        (double)(smaller(end, axis->slide.counted_to) - larger(first, axis->slide.counted_from));
}

static FoldAxis sliding_axis(int64_t size, PoolAxis windows, bool counts_padding) {
    // Paddle counts as much padding after the axis as there is before it.
    int64_t counted = counts_padding ? windows.before : 0;
    int64_t room = size + windows.before - windows.taps;
    return (FoldAxis){
        size,
        windows.count,
        .longest = smaller(windows.taps, size),
        .step = (double)windows.stride,
        .find_taps = sliding_taps,
        .slide = {windows.taps, windows.stride, windows.before, -counted, size + counted},
        .regular_from = divide_up(windows.before, windows.stride),
        .regular_to = room < 0 ? 0 : smaller(room / windows.stride + 1, windows.count),
    };
}

static void adaptive_taps(const FoldAxis *axis, int64_t output, Taps *taps) {
    taps->start = output * axis->size / axis->count;
    taps->length = ((output + 1) * axis->size - 1) / axis->count + 1 - taps->start;
    taps->divisor = (double)taps->length;
}

static FoldAxis adaptive_axis(int64_t size, int64_t count) {
    int64_t share = size / count;
    if (size % count == 0) return sliding_axis(size, (PoolAxis){count, share, share}, false);
    return (FoldAxis){size, count, .longest = smaller(share + 2, size),
                      .step = (double)size / (double)count, adaptive_taps};
}

static bool is_one_window(const FoldAxis *axis) {
    if (axis->count > 1) return false;
    Taps taps;
    axis->find_taps(axis, 0, &taps);
    return taps.length == axis->size && taps.divisor == (double)axis->size;
}

// Rows that one window covers whole are as good as one long row, and rows of one pixel as a column.
static void join_rows(FoldAxis axes[]) {
    for (int joins = 0; joins < SPATIAL_AXES - 1 && is_one_window(&axes[WIDTH]); joins++) {
        if (axes[WIDTH].size == 1)
            axes[WIDTH] = axes[HEIGHT];
        else if (is_one_window(&axes[HEIGHT]))
            axes[WIDTH] = adaptive_axis(axes[HEIGHT].size * axes[WIDTH].size, 1);
        else
            return;
        axes[HEIGHT] = axes[DEPTH];
        axes[DEPTH] = unchanged_axis(1);
    }
}

static void describe_folding(const Job *job, Folding *folding) {
    const PoolOptions *options = job->options;
    const View *x = job->inputs;
    FoldAxis *axes =
        folding_begin(folding, options->statistic == POOL_MAXIMUM ? FOLD_MAXIMUM : FOLD_MEAN, x);
    folding->factor = options->factor;
    for (int i = 0; i < x->shape.rank - 2; i++) {
        PoolAxis windows = options->axes[i];
        int64_t size = x->shape.sizes[i + 2];
        axes[i] = windows.taps ? sliding_axis(size, windows, options->statistic == POOL_PADDED_MEAN)
                               : adaptive_axis(size, windows.count);
    }
    join_rows(folding->axes);
}

// The second pass of a tile takes one tap at a time. For a wide window that pays only if its
// neighbours share its taps, or the first pass has done most of the work.
static bool suits_tiles(const Folding *folding) {
    const FoldAxis *across = &folding->axes[WIDTH];
    if (outputs_per_image(folding) == 1 || across->longest > WIDEST_WINDOW) return false;
    return across->longest <= NARROW_WINDOW || across->step <= 2 ||
           folding->axes[HEIGHT].longest >= NARROW_WINDOW;
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    if (view_count(results) == 0) return OK;
    Folding folding;
    describe_folding(job, &folding);
    (suits_tiles(&folding) ? reserve_for_tiles : reserve_for_boxes)(&folding, prepared);
    return OK;
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    if (view_count(results) == 0) return OK;
    Folding folding;
    describe_folding(job, &folding);
    folding.in = view_data(job->inputs);
    folding.out = view_data(results);
    (suits_tiles(&folding) ? fold_in_tiles : fold_in_boxes)(&folding, workspace_in(memory));
    if (((const PoolOptions *)job->options)->with_positions)
        locate_maxima(&folding, (int32_t *)view_data(&results[1]));
    return OK;
}

const Routine pool_routine = {&pool_primitive, prepare, execute};
