// Complex multiplication in whole vectors. The other complex loops are compiled for the baseline.
#pragma once

#include "kernels/elementwise/loops.h"

typedef struct {
    Loop by_dtype[DTYPE_COUNT];
} ComplexProductLoops;

DECLARE_KERNELS(ComplexProductLoops, complex_product_loops);
