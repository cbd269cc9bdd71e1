// The parts of a convolution that are no matrix product. All views are contiguous, on the host,
// and float32 or float64 alike; `x` is [images, channels, height, width].
#pragma once

#include "core/view.h"

// How a kernel slides along one axis: tap t of output i reads first + i * stride + t * dilation,
// and a position outside the image reads as zero. So `first` is minus the padding.
typedef struct {
    int64_t taps, stride, dilation, first, outputs;
} Slide;

// Lays out what each tap reads: [images, channels * row taps * column taps, output positions].
Status pack_patches(View *result, const View *x, const Slide *rows, const Slide *columns);

// Convolves each channel on its own. `weight` is [a multiple of channels, 1, row taps, column
// taps], and `bias` has one element per filter, or no storage.
Status convolve_depthwise(View *result, const View *x, const View *weight, const View *bias,
                          const Slide *rows, const Slide *columns);
