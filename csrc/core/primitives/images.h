// What convolutions, pooling and interpolation share: tensors of [images, channels, ...].
#pragma once

#include "core/primitive.h"

enum { SPATIAL_AXES = 3 };

// Whether such a view has its channels last in memory, and is not contiguous as well.
bool lies_channels_last(const View *x);

// Outlines such a result, with its channels first or last in memory.
Status outline_images(View *result, DType dtype, const Shape *shape, bool channels_last);
