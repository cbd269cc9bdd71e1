// Convolutions over one to three spatial axes, and their transposes.
#pragma once

#include "core/primitives/convolution.h"
#include "functions/product.h"

typedef struct {
    bool is_same; // whatever gives ceil(size / stride) outputs, in place of the amounts
    int64_t before[SPATIAL_AXES], after[SPATIAL_AXES];
} Padding;

// What "SAME" adds to an axis in all. The larger half goes after it.
static inline int64_t same_padding(int64_t size, int64_t taps, int64_t stride) {
    return larger(taps - 1 - (size + stride - 1) % stride, 0);
}

// The arrays have an entry for each spatial axis of x.
typedef struct {
    int axes;
    bool channels_last; // among the axes of x and of the result
    int64_t groups;
    int64_t strides[SPATIAL_AXES], dilations[SPATIAL_AXES];
    Padding padding;

    // For a transpose, which of the sizes that the strides leave open it has. One of the two is 0.
    int64_t output_padding[SPATIAL_AXES], output_size[SPATIAL_AXES];
} Convolving;

// The weight is [filters, channels / groups, taps...]. The bias may have no storage.
Status convolve(const View *x, const View *weight, const View *bias, const Convolving *how,
                const LayerExtras *extras, View *result);

// For convolve; see pack_weight.
Status pack_convolution(const View *weight, int64_t groups, View *packed);

// The weight is [channels, filters / groups, taps...].
Status convolve_transposed(const View *x, const View *weight, const View *bias,
                           const Convolving *how, View *result);
