// Float32 convolutions in which each filter reads one channel, with the channels last.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/gemm/finish.h"

// Neighbouring outputs of one row, with their channels last. `in` and `weights` start at the first
// row of taps that lies inside the input, and each tap has a weight for each channel.
typedef struct {
    int64_t pixels, channels;
    int64_t row_taps, column_taps, stride, dilation;
    int64_t first, width; // the input column of the first output's first tap, and how many exist
    const float *in;      // at column 0
    int64_t pixel_stride, row_tap_stride;
    const float *weights, *bias; // the bias may be null
    float *out;
    Finish finish;
} PixelRun;

typedef struct {
    void (*filter)(const PixelRun *run);
} PixelLoops;

DECLARE_KERNELS(PixelLoops, pixel_loops);
