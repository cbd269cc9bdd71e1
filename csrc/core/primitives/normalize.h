// Normalisations of rows. All inputs are contiguous, and float32 or float64 alike. The result is
// like x, whose rows are its runs of `width` elements.
#pragma once

#include "core/primitive.h"

typedef struct {
    int64_t width;
    bool logarithm;
} SoftmaxOptions;

// input: x
extern const Primitive softmax_primitive;

typedef struct {
    int64_t width;
    double epsilon;
} LayerNormOptions;

// Gives each row mean 0 and variance 1, then multiplies by the weight and adds the bias.
//
// inputs: x, and optionally a weight and a bias of `width` elements
extern const Primitive layer_norm_primitive;
enum { NORM_X, NORM_WEIGHT, NORM_BIAS, NORM_INPUTS };
