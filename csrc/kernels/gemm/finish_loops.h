// The end of a layer whose kernel cannot apply it, in one pass over values that are in the cache.
#pragma once

#include "kernels/dispatch.h"
#include "kernels/gemm/finish.h"

typedef struct {
    void (*finish)(const Finish *how, float *values, int64_t rows, int64_t columns, int64_t stride);

    // Within 4e-7 times the larger of 1 and x. A layer's sums are no closer than that, so the op's
    // care for tiny results would be wasted on them.
    void (*gelu)(float *values, int64_t rows, int64_t columns, int64_t stride);
} FinishLoops;

DECLARE_KERNELS(FinishLoops, finish_loops);
