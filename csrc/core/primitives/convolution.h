// Convolution over three spatial axes; one of fewer axes has leading ones of size 1.
// result = epilogue(the correlation of x with each filter + bias), where x is 0 outside itself.
//
// inputs: x [images, channels, depth, height, width], float32 or float64, with any strides
//         weight [filters, channels / groups, taps, taps, taps], contiguous, in the dtype of x or,
//         beside float32, in a 16-bit float
//         optionally a contiguous bias [filters] in the dtype of x, and a residual
// result: [images, filters, outputs, outputs, outputs]. Without an epilogue, a result that the
//         caller brings may have any strides.
//
// The bits do not depend on the number of threads. With a packed weight, x is float32, and both x
// and the result have a stride of 1 along their channels.
#pragma once

#include "core/primitives/epilogue.h"
#include "core/primitives/images.h"

// Along one axis, tap t of output i reads position first + i * stride + t * dilation.
typedef struct {
    int64_t taps, stride, dilation, first, outputs;
} Sweep;

typedef struct {
    Sweep sweeps[SPATIAL_AXES];
    int64_t groups;
    bool channels_last; // in the result's memory
    Epilogue epilogue;
} ConvolutionOptions;

extern const Primitive convolution_primitive;
enum { CONV_X, CONV_WEIGHT, CONV_BIAS, CONV_RESIDUAL, CONV_INPUTS };
