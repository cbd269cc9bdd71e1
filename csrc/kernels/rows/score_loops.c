#include "kernels/rows/score_loops.h"

#include "kernels/vector.h"
#include "ops/bodies.h"

#include <math.h>

// Smaller weights count for nothing, and would slow the next product as subnormal numbers.
#define NEGLIGIBLE_SCORE (-70.0F)

ALWAYS_INLINE float weight_of(float below_largest) {
    bool is_negligible = below_largest < NEGLIGIBLE_SCORE;
    float weight = exp_Float32(is_negligible ? NEGLIGIBLE_SCORE : below_largest);
    return pick_Float32(is_negligible, 0, weight);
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
    VECTORIZE
    for (int64_t i = 0; i < width; i++) scores[i] = weight_of(scores[i] - base);

    Floats sums = splat(0);
    for (int64_t i = 0; i < width; i += LANES) sums += load_floats(scores + i);
    float factor = earlier == -INFINITY || earlier == largest ? 1 : weight_of(earlier - largest);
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
