// The softmax of attention, over a row of scores that arrives a piece at a time.
#pragma once

#include "kernels/dispatch.h"

// The pieces so far: their largest score, and the sum of exp(score - largest).
typedef struct {
    float largest, sum;
} Softening;

typedef struct {
    float *scores;        // there is room for a whole number of 16, past `width`
    int64_t count, width; // the scores from `count` to `width` are not allowed
    float scale;
    const float *added; // each of the masks may be null
    const uint8_t *allowed;
} ScoreRow;

typedef struct {
    // Turns the scores into exp(score - largest). Returns the factor that does the same for what
    // was made of earlier pieces.
    float (*soften)(const ScoreRow *row, Softening *state);
    // Says whether all the products are finite.
    bool (*multiply_row)(int64_t count, float *values, float factor);
} ScoreLoops;

DECLARE_KERNELS(ScoreLoops, score_loops);
