#include "kernels/rows/score_loops.h"

#include "kernels/powers.h"
#include "ops/bodies.h"

#include <math.h>

// Smaller weights count for nothing, and would slow the next product as subnormal numbers.
#define NEGLIGIBLE_SCORE (-70.0F)

// From how far scores are below the largest, to their weights.
ALWAYS_INLINE void weigh(int vectors, Floats x[]) {
    Ints counts[GROUP];
    FOR_GROUP counts[v] = ~(x[v] < NEGLIGIBLE_SCORE);
    FOR_GROUP x[v] *= (float)M_LOG2E;
    raise_two_to(vectors, x);
    FOR_GROUP x[v] = (Floats)((Ints)x[v] & counts[v]);
}

ALWAYS_INLINE void weigh_scores(int vectors, float *scores, float largest, Floats *sums) {
    Floats x[GROUP];
    FOR_GROUP x[v] = load_floats(scores + v * LANES) - largest;
    weigh(vectors, x);
    FOR_GROUP store_floats(scores + v * LANES, x[v]);
    FOR_GROUP *sums += x[v];
}

// Scales and masks the row, and gives its largest score. A NaN is met again in the sum.
ALWAYS_INLINE float mask_row(const ScoreRow *row, int64_t width) {
    float *scores = row->scores, scale = row->scale;
    const uint8_t *allowed = row->allowed;
    int64_t count = row->count;
    if (allowed) {
        VECTORIZE
        for (int64_t i = 0; i < count; i++)
            scores[i] = pick_Float32(allowed[i] != 0, scores[i] * scale, -INFINITY);
        scale = 1;
    }
    Floats largest = splat(-INFINITY);
    for (int64_t i = 0; i < width; i += LANES) {
        int64_t lanes = count - i;
        Floats values = load_floats(scores + i) * scale;
        if (row->added && lanes > 0) values += load_some(row->added + i, smaller(lanes, LANES));
        if (lanes < LANES)
            values = choose(lane_numbers() < (int32_t)lanes, values, splat(-INFINITY));
        largest = larger_floats(values, largest);
        store_floats(scores + i, values);
    }
    UNROLLED for (int span = 1; span < LANES; span *= 2) largest =
        larger_floats(even_lanes(largest, largest), odd_lanes(largest, largest));
    return largest[0];
}

ALWAYS_INLINE float lane_total(Floats values) {
    UNROLLED for (int span = 1; span < LANES; span *= 2) values =
        even_lanes(values, values) + odd_lanes(values, values);
    return values[0];
}

static float soften(const ScoreRow *row, Softening *state) {
    float *scores = row->scores;
    int64_t width = round_up(row->width, LANES);
    float largest = mask_row(row, width), earlier = state->largest;
    if (earlier > largest) largest = earlier;
    float base = largest == -INFINITY ? 0 : largest;
    Floats sums = splat(0), shrinking = splat(earlier - largest);
    int64_t i = 0;
    for (; i + GROUP_FLOATS <= width; i += GROUP_FLOATS)
        weigh_scores(GROUP, scores + i, base, &sums);
    for (; i < width; i += LANES) weigh_scores(1, scores + i, base, &sums);

    float factor = 1;
    if (earlier != -INFINITY && earlier != largest) {
        weigh(1, &shrinking);
        factor = shrinking[0];
    }
    *state = (Softening){largest, state->sum * factor + lane_total(sums)};
    return factor;
}

static bool multiply_row(int64_t count, float *values, float factor) {
    Floats zero_if_finite = splat(0);
    for (int64_t i = 0; i < count; i += LANES) {
        int64_t lanes = smaller(LANES, count - i);
        Floats products = load_some(values + i, lanes) * factor;
        store_some(values + i, products, lanes);
        zero_if_finite += products * 0;
    }
    return lane_total(zero_if_finite) == 0;
}

const ScoreLoops THIS_SET(score_loops) = {soften, multiply_row};
