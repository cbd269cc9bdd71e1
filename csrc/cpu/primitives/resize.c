#include "cpu/primitives/routines.h"
#include "cpu/windows/folding.h"

#include <math.h>

static void nearest_tap(const FoldAxis *axis, int64_t output, Taps *taps) {
    taps->start = nearest_position(output, axis->step, axis->size);
    taps->length = 1;
}

// Keys's cubic convolution kernel for a = -0.75 and distances of up to 2, factored so that nothing
// cancels.
static double cubic_weight(double distance) {
    if (distance > 1) return -0.75 * (distance - 1) * (distance - 2) * (distance - 2);
    return (distance - 1) * ((1.25 * distance - 1) * distance - 1);
}

// The weights of taps beyond an edge go to the edge.
ALWAYS_INLINE void blended_taps(const FoldAxis *axis, int64_t output, int count, Taps *taps) {
    double source =
        axis->centred ? ((double)output + 0.5) * axis->step - 0.5 : (double)output * axis->step;
    int64_t first = (int64_t)source - (source < 0) + 1 - count / 2, last = axis->size - 1;
    *taps = (Taps){smaller(larger(first, 0), last)};
    for (int64_t position = first; position < first + count; position++) {
        double distance = fabs((double)position - source);
        int64_t tap = smaller(larger(position, 0), last) - taps->start;
        taps->weights[tap] += count == 2 ? 1 - distance : cubic_weight(distance);
        taps->length = tap + 1;
    }
}

static void linear_taps(const FoldAxis *axis, int64_t output, Taps *taps) {
    blended_taps(axis, output, 2, taps);
}

static void cubic_taps(const FoldAxis *axis, int64_t output, Taps *taps) {
    blended_taps(axis, output, 4, taps);
}

static void describe_folding(const Job *job, Folding *folding) {
    // The maximum of one tap is a copy of it, whatever its bits.
    static const struct {
        Fold fold;
        int taps;
        void (*find_taps)(const FoldAxis *, int64_t, Taps *);
    } methods[] = {
        [RESIZE_NEAREST] = {FOLD_MAXIMUM, 1, nearest_tap},
        [RESIZE_LINEAR] = {FOLD_BLEND, 2, linear_taps},
        [RESIZE_CUBIC] = {FOLD_BLEND, 4, cubic_taps},
    };
    const ResizeOptions *options = job->options;
    const View *x = job->inputs;
    Interpolation method = options->interpolation;
    FoldAxis *axes = folding_begin(folding, methods[method].fold, x);
    for (int i = 0; i < x->shape.rank - 2; i++)
        axes[i] = (FoldAxis){x->shape.sizes[i + 2],
                             options->axes[i].count,
                             methods[method].taps,
                             options->axes[i].step,
                             methods[method].find_taps,
                             .centred = options->centred,
                             .is_even = method != RESIZE_CUBIC};
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Folding folding;
    describe_folding(job, &folding);
    reserve_for_tiles(&folding, prepared);
    return OK;
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    Folding folding;
    describe_folding(job, &folding);
    folding.in = view_data(job->inputs);
    folding.out = view_data(results);
    fold_in_tiles(&folding, workspace_in(memory));
    return OK;
}

const Routine resize_routine = {&resize_primitive, prepare, execute};
