// Copies the part of an input that some outputs read, with zeros where it lies outside the input,
// and with strides taken out. The loops that follow then meet no edge and no gap.
#pragma once

#include "kernels/dispatch.h"

// Of `count` positions along an axis, those in [begin, end) exist. They are `stride` elements
// apart.
typedef struct {
    int64_t count, begin, end, stride;
} Samples;

// Gives [channels][images][rows][columns], with `to_stride` elements from channel to channel.
typedef struct {
    int64_t channels, channel_stride, images, image_stride;
    Samples rows, columns;
    int64_t to_stride;
} Staging;

// Up to this many bytes after the last element are overwritten, so stage in the order of memory.
enum { STAGING_OVERRUN = 128 };

// `from` is the first element that exists, if there is one.
typedef void (*StageLoop)(const Staging *staging, void *to, const void *from);

typedef struct {
    StageLoop float32, float64;
} StageLoops;

DECLARE_KERNELS(StageLoops, stage_loops);
