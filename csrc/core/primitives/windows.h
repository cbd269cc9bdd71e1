// Pooling and interpolation, where each output comes from a window of one channel of the input.
//
// The one input is float32 or float64, of shape [batch, channels, ...] with one to three spatial
// axes. It is contiguous either as it is or with its channels moved last, and the results lie in
// memory in the same order.
#pragma once

#include "core/primitives/images.h"

typedef enum {
    POOL_MAXIMUM,     // NaN if the window holds one, and the lowest finite number if it is empty
    POOL_MEAN,        // of the window's part within the input
    POOL_PADDED_MEAN, // with the padding counted as zeros
} Statistic;

// Window i has `taps` positions from i * stride - before. Without taps the windows are adaptive:
// they are the least that cover equal shares of the axis.
typedef struct {
    int64_t count, taps, stride, before;
} PoolAxis;

typedef struct {
    Statistic statistic;
    double factor; // multiplies each mean
    bool with_positions;
    PoolAxis axes[SPATIAL_AXES];
} PoolOptions;

// results: the statistics and, `with_positions`, where in its flattened image each maximum first
// occurs, in int32. That is -1 for an empty window.
extern const Primitive pool_primitive;

typedef enum { RESIZE_NEAREST, RESIZE_LINEAR, RESIZE_CUBIC } Interpolation;

typedef struct {
    int64_t count;
    double step; // the distance in the input between neighbouring outputs
} ResizeAxis;

typedef struct {
    Interpolation interpolation;
    bool centred; // the outer edges of the first input and output meet, and not their centres
    ResizeAxis axes[SPATIAL_AXES];
} ResizeOptions;

// Beyond an edge lies the edge's value. Only two axes can be cubic.
extern const Primitive resize_primitive;

// In float32, because its rounding decides which neighbour Paddle takes.
static inline int64_t nearest_position(int64_t output, double step, int64_t size) {
    float position = (float)output * (float)step;
    return position < (float)size ? smaller((int64_t)position, size - 1) : size - 1;
}
