// The usual end of a layer, in one pass over values that are in the cache.
#pragma once

#include "kernels/dispatch.h"

typedef enum {
    SHAPE_NONE,
    SHAPE_CLAMP, // x within [low, high]
    SHAPE_RAMP,  // x * slope + offset, within [low, high]
    SHAPE_GATE,  // x times that ramp
} Shaping;

// values = shaping(values + residual) * scale + shift. A NaN stays one.
typedef struct {
    bool adds_residual, scales;
    Shaping shaping;
    float slope, offset, low, high, scale, shift;
} Finish;

typedef struct {
    // The residual's rows are as far apart as those of the values.
    void (*finish)(const Finish *how, float *values, const float *residual, int64_t rows,
                   int64_t columns, int64_t stride);
} FinishLoops;

DECLARE_KERNELS(FinishLoops, finish_loops);
