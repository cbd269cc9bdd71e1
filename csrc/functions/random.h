#pragma once

#include "core/view.h"

// Box and Muller's method: turns a contiguous float32 vector of an even number of uniform values in
// [0, 1) into normal ones, in place.
Status make_normal(const View *values);
