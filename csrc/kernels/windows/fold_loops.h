// The loops of pooling and interpolation, which fold each window of inputs into one output.
//
// `void *` means elements of the table's dtype, float32 or float64, and pitches count them. The
// taps of a window are taken in turn and no multiplication is fused, so results do not depend on
// the instruction set.
#pragma once

#include "base/dtype.h"
#include "kernels/dispatch.h"

// A maximum is NaN if any tap is, and the lowest finite number if there are none.
typedef enum { FOLD_MAXIMUM, FOLD_MEAN, FOLD_BLEND } Fold;

enum {
    MOST_WEIGHTS = 4, // and so the most taps of a blend
    PARTIALS = 16,    // of a long window; fixed, since it decides the rounding
    ROW_SLACK = 256,  // bytes that `across_elements` may read past its longest window
};

// What one output reads along one axis.
typedef struct {
    int64_t start, length;
    union {
        double divisor; // this axis's factor of a mean's
        double weights[MOST_WEIGHTS];
    };
} Taps;

// The taps of consecutive outputs, whose starts never go back.
typedef struct {
    Taps *taps;
    int64_t count, longest;
    void *in_lanes; // the same, as `lay_in_lanes` leaves them
} TapList;

static inline int64_t bytes_in_lanes(int64_t count) { return round_up(count, 16) * 64; }

// `count` rows of outputs, and the rows of inputs that they come from.
typedef struct {
    Fold fold;
    int64_t count;
    void *out;
    const void *in;
    int64_t out_pitch, in_pitch;
} FoldPass;

// A window in several dimensions, each of whose taps is a run of `width` elements. Those at the
// end of the last dimension have only `last_width`.
enum { BOX_AXES = 3 };
typedef struct {
    int64_t lengths[BOX_AXES], pitches[BOX_AXES];
    int64_t width, last_width;
} Box;

// The outputs of a nearest or a linear resizing from `first` on, none of whose taps leave the
// input. Output i lies at (i + shift) * step - shift, and the first tap of all at `origin`.
typedef struct {
    int64_t first, origin;
    double step, shift;
} Spacing;

// PARTIALS values for each output. Those of one output are next to each other if `pitch` is 1, and
// those of the outputs are if not. Then only the first `used` are read.
typedef struct {
    const void *first;
    int64_t pitch, used;
} Partials;

// Boxes of single elements, `spacing` apart from `first`, whose maxima are known. The first box's
// corner is at `position` in its image, and each next one's is `advance` further.
typedef struct {
    int64_t count, spacing, position, advance;
    const void *first, *maxima;
} Search;

// The first passes multiply their sums' terms by `scale`. The last ones divide a mean by its
// divisors, multiply it by `factor`, and return false if a mean or a blend is not finite.
typedef struct {
    // Row i of the output, of `width` elements, is the fold of the input rows that taps[i] names.
    void (*down)(const FoldPass *pass, int64_t width, const Taps taps[], double scale);

    // Row i of the output, of `box->width` elements, is the fold of a box that starts at row i.
    void (*boxes)(const FoldPass *pass, const Box *box, double scale);

    // Folds along each row, whose positions are pixels of several channels. `rows` has a divisor
    // for each.
    bool (*across_pixels)(const FoldPass *pass, int64_t channels, const TapList *columns,
                          const Taps rows[], double factor);

    // The same for one channel, from a list that has been laid in lanes. `lay_evenly` needs no
    // taps to do that, which pays on a long signal, where each list is used once.
    void (*lay_in_lanes)(Fold fold, const TapList *columns);
    void (*lay_evenly)(Fold fold, const TapList *columns, const Spacing *spacing);
    bool (*across_elements)(const FoldPass *pass, const TapList *columns, const Taps rows[],
                            double factor);

    bool (*merge_partials)(Fold fold, int64_t count, void *out, const Partials *partials,
                           double divisor, double factor);

    // Replaces each value that is not finite with its counterpart in `scaled`, over `scale`.
    void (*mend)(int64_t count, void *values, const void *scaled, double scale);

    // Where each maximum first occurs, or -1. The box's pitches count pixels of `width` elements.
    void (*locate)(int32_t positions[], const Search *search, const Box *box);
} FoldLoops;

typedef struct {
    const FoldLoops *float32, *float64;
} FoldKernels;

DECLARE_KERNELS(FoldKernels, fold_kernels);

static inline const FoldLoops *fold_loops(DType dtype) {
    const FoldKernels *kernels = KERNELS(fold_kernels);
    return dtype == DTYPE_FLOAT64 ? kernels->float64 : kernels->float32;
}
