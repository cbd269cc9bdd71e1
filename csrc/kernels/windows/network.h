// The loops of a neural network's layers, for float32 and float64. `void *` means elements of the
// table's dtype. Sums use a fixed order, so results do not depend on the instruction set.
#pragma once

#include "base/dtype.h"
#include "kernels/dispatch.h"

// A run of consecutive positions along one axis.
typedef struct {
    int64_t start, length;
} Window;

// Positions first, first + step, ... along an axis of `size`. They may lie outside it.
typedef struct {
    int64_t size, first, step, count;
} Sampling;

typedef struct {
    // out[i] = *bias + the sum over taps t of weights[t] * in[offsets[t] + i]. `bias` may be null.
    void (*weigh_taps)(int64_t count, void *out, const void *in, int64_t taps,
                       const int64_t offsets[], const void *weights, const void *bias);

    // out[i] = the largest of in[offsets[t] + i].
    void (*maximum_of_taps)(int64_t count, void *out, const void *in, int64_t taps,
                            const int64_t offsets[]);

    // out[i] = the weighted sum of in[windows[i]]. Each window has `pitch` weights set aside.
    void (*weigh_windows)(int64_t count, void *out, const void *in, const Window windows[],
                          const void *weights, int64_t pitch);

    // out[i] = the largest of in[windows[i]].
    void (*maximum_of_windows)(int64_t count, void *out, const void *in, const Window windows[]);

    // Copies a grid of points from one plane, with zeros for those that lie outside it.
    void (*sample_plane)(void *out, const void *in, const Sampling *rows, const Sampling *columns);
} NetworkLoops;

typedef struct {
    const NetworkLoops *float32, *float64;
} NetworkKernels;

DECLARE_KERNELS(NetworkKernels, network_kernels);

static inline const NetworkLoops *network_loops(DType dtype) {
    const NetworkKernels *kernels = KERNELS(network_kernels);
    return dtype == DTYPE_FLOAT64 ? kernels->float64 : kernels->float32;
}
