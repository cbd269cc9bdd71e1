// A pooling or an interpolation as the CPU sees it: images of [depth, height, width, channels] in
// that order in memory. With channels first, each channel is an image of its own.
//
// Short windows are folded one axis at a time, in tiles.c, and long ones whole, in boxes.c. Which
// it is depends on the windows alone, so neither the layout nor the threads change a result.
#pragma once

#include "core/primitives/windows.h"
#include "cpu/workspace.h"
#include "kernels/windows/fold_loops.h"

enum { DEPTH, HEIGHT, WIDTH };

typedef struct FoldAxis FoldAxis;
struct FoldAxis {
    int64_t size, count; // of inputs and of outputs
    int64_t longest;     // no window has more taps
    double step;         // from one window's start to the next one's, on average

    // A window never starts or ends before the previous one does.
    void (*find_taps)(const FoldAxis *axis, int64_t output, Taps *taps);
    struct {
        int64_t taps, stride, before;
        int64_t counted_from, counted_to; // the positions that a mean's divisor counts
    } slide;
    bool centred;
    bool is_even; // away from the edges, a Spacing gives the taps

    // The outputs whose taps differ only in their starts, which are `step` apart; possibly none.
    int64_t regular_from, regular_to;
};

typedef struct {
    Fold fold;
    double factor; // multiplies each mean
    const FoldLoops *loops;
    int64_t item, images, channels;
    FoldAxis axes[SPATIAL_AXES];
    char *out;
    const char *in;
} Folding;

// Sets all but the axes that x has, which are the last ones and are returned. The data is left
// for `execute` to set.
FoldAxis *folding_begin(Folding *folding, Fold fold, const View *x);

// Gives each output the input at its own position.
FoldAxis unchanged_axis(int64_t size);

static inline int64_t inputs_per_image(const Folding *folding) {
    return folding->axes[DEPTH].size * folding->axes[HEIGHT].size * folding->axes[WIDTH].size;
}

static inline int64_t outputs_per_image(const Folding *folding) {
    return folding->axes[DEPTH].count * folding->axes[HEIGHT].count * folding->axes[WIDTH].count;
}

// A sum can overflow though its mean does not. Work that gives something not finite is therefore
// done again with its terms multiplied by this power of two, at which none can.
double safe_scale(const Folding *folding);

// `loops->boxes` for a box of any size, which is halved until its sums are short and so accurate.
// `spare` holds `halving_depth` times as much as the output, whose rows have no gaps.
void fold_boxes(const Folding *folding, const FoldPass *pass, const Box *box, double scale,
                char *spare);
int64_t halving_depth(int64_t layers, int64_t rows, int64_t columns);

void reserve_for_tiles(const Folding *folding, Prepared *prepared);
void fold_in_tiles(const Folding *folding, Workspace workspace);

// These are for pooling only.
void reserve_for_boxes(const Folding *folding, Prepared *prepared);
void fold_in_boxes(const Folding *folding, Workspace workspace);
void locate_maxima(const Folding *folding, int32_t positions[]);
