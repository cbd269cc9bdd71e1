// Float32 convolutions in which each filter reads one channel, with the channels first.
#pragma once

#include "kernels/dispatch.h"

// Rows are computed this many at a time, so the staged input must cover a multiple of it.
enum { DEPTHWISE_ROWS = 4, MOST_DEPTHWISE_TAPS = 7 };

// One filter over a staged plane, whose rows are read in whole vectors.
typedef struct {
    int64_t rows, columns; // of the output
    int64_t in_stride, out_stride;
    int64_t column_taps;
    int64_t tap_offsets[MOST_DEPTHWISE_TAPS]; // where each column of taps reads for output (0, 0)
} PlaneFilter;

typedef void (*PlaneLoop)(const PlaneFilter *filter, float *out, const float *in,
                          const float *weights, float bias);

typedef struct {
    // By the kernel's height and the stride down the rows; null where there is none.
    PlaneLoop filter_plane[MOST_DEPTHWISE_TAPS + 1][3];
} DepthwiseLoops;

DECLARE_KERNELS(DepthwiseLoops, depthwise_loops);
