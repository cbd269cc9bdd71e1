// x * y + z, rounded once where that is one instruction and twice elsewhere. Only approximations
// may use it, because its bits depend on the instruction set.
#pragma once

#include "ops/prelude.h"

BODY Float32 mul_add_Float32(Float32 x, Float32 y, Float32 z) {
    return HAS_FMA ? LIBM_Float32(fma)(x, y, z) : x * y + z;
}

#if HAS_FLOAT64
BODY Float64 mul_add_Float64(Float64 x, Float64 y, Float64 z) {
    return HAS_FMA ? LIBM_Float64(fma)(x, y, z) : x * y + z;
}
#endif
