// Reductions over the last axis. A result depends on the elements and their logical order alone:
// not on their layout, the instruction set or the number of threads.
//
// options: a Reduction
// input:   x [..., n], with n > 0, in a reducible_dtype. One of its last two axes is contiguous.
#pragma once

#include "core/primitive.h"
#include "ops/reduction.h"

// result: the totals [...], in total_dtype. A max or min is NaN if an element is.
extern const Primitive reduce_primitive;

// result: the int64 position [...] of the first max or min, passing over NaN.
extern const Primitive search_primitive;

// Refuses a dtype that has no such reduction, even when widened.
Status check_reducible(DType dtype, Reduction reduction);
