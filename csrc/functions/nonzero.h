// Where a tensor is not zero.
#pragma once

#include "core/view.h"

// The coordinates of the non-zero elements of x, in row-major order, as an int64 view of shape
// [count, rank].
Status find_nonzero(const View *x, View *coordinates);
