// Where a mask holds. Values decide the size of the result, so a reduction counts them first.
//
// options: that count, an int64_t
// input:   the mask, bool and contiguous
// result:  the int64 coordinates [count, rank] of its true elements, in row-major order
#pragma once

#include "core/primitive.h"

extern const Primitive nonzero_primitive;
