// The transforms of Winograd's F(4x4, 3x3), which gives a tile of 4 by 4 outputs with 36
// multiplications in place of 144. Each works on a vector of channels or filters.
//
// A transformed value has 36 parts, each an element of its own matrix product.
#pragma once

#include "kernels/dispatch.h"

enum { WINOGRAD_TILE = 4, WINOGRAD_SPAN = 6, WINOGRAD_PARTS = 36, WINOGRAD_TAPS = 9 };

// Rows of pixels. The pixels of a tile are `gap` apart along a row, so that many tiles lie
// interleaved, and the next ones follow after them.
typedef struct {
    float *first;
    int64_t row_stride, pixel_stride, gap;
} Picture;

// `count` transformed values, `stride` floats apart.
typedef struct {
    float *first;
    int64_t count, stride, part_stride;
} Transformed;

// The nine taps of one channel after another.
typedef struct {
    const float *first;
    int64_t tap_stride, channel_stride;
} Taps;

typedef struct {
    // From a picture of six rows, whose pixels each have so many channels, in whole vectors.
    void (*transform_inputs)(Transformed tiles, Picture picture, int64_t channels);
    void (*transform_weights)(Transformed channels, Taps taps);
    // Likewise into a picture of four rows, adding biases. False if a value is not finite.
    bool (*transform_outputs)(Transformed tiles, Picture picture, const float *bias,
                              int64_t filters);
} WinogradLoops;

DECLARE_KERNELS(WinogradLoops, winograd_loops);
