// Joining views end to end in one pass.
//
// options: the axis, an int
// inputs:  the pieces, of one dtype and alike on every other axis, each of them a band
#pragma once

#include "core/primitive.h"

extern const Primitive concat_primitive;

// Whether a piece is evenly spaced rows without gaps, where a row starts at `axis`. Gives the
// distance from one row to the next.
bool is_band(const View *piece, int axis, int64_t *stride);

// The shape of the joined pieces, whatever their dtypes and strides.
Status joined_shape(const View pieces[], int64_t count, int axis, Shape *shape);
