// The usual end of a layer, which its kernel applies to the sums before they leave the registers.
#pragma once

#include "base/compiler.h"

typedef enum { SHAPE_NONE, SHAPE_CLAMP, SHAPE_HARDSWISH } Shaping;

// value = shaping(value + residual) * scale + shift. A NaN stays one. All zeros change nothing.
typedef struct {
    const float *residual; // laid out as the values are; may be null
    Shaping shaping;
    bool scales;
    float low, high, scale, shift;
} Finish;
