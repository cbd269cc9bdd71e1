#include "kernels/elementwise/avx2_casts.h"
#include "kernels/elementwise/float16_vectors.h"
#include "kernels/elementwise/loops.h"
#include "kernels/elementwise/neon_casts.h"
#include "ops/casts.h"

#define DTYPE_OF(dtype, Element, ...) static const DType dtype_of_##Element = dtype;
FOR_EACH_DTYPE(DTYPE_OF, )

// The processor converts float16 only to and from float32. That holds every float16, and every
// integer that is not too large for one, so it costs no second rounding.
static void cast_through_float32(int64_t count, char *out, DType to, const char *in, DType from) {
    enum { BLOCK = 256 };
    float wide[BLOCK];
    for (int64_t done = 0; done < count; done += BLOCK) {
        int64_t size = smaller(count - done, BLOCK);
        cast_items(size, wide, DTYPE_FLOAT32, in + done * dtype_size(from), from);
        cast_items(size, out + done * dtype_size(to), to, wide, DTYPE_FLOAT32);
    }
}

// Does the leading elements of the casts that have instructions of their own.
ALWAYS_INLINE int64_t cast_vectors(int64_t count, void *out, DType to, const void *in, DType from) {
    if (from == DTYPE_FLOAT16 && to == DTYPE_FLOAT32) return widen_float16_vectors(count, out, in);
    if (from == DTYPE_FLOAT32 && to == DTYPE_FLOAT16) return narrow_float16_vectors(count, out, in);
    bool widens = from == DTYPE_FLOAT16 && to != DTYPE_FLOAT16;
    bool narrows = to == DTYPE_FLOAT16 && (dtype_kind(from) <= KIND_INT || from == DTYPE_BFLOAT16);
    if (HAS_FLOAT16_VECTORS && (widens || narrows)) {
        cast_through_float32(count, out, to, in, from);
        return count;
    }
#ifdef HAS_NEON_CASTS
    if (from == DTYPE_FLOAT32) return float32_to_integer(count, out, to, in);
#endif
#ifdef HAS_AVX2_CASTS
    if (from == DTYPE_FLOAT32 && to == DTYPE_BFLOAT16) return float32_to_bfloat16(count, out, in);
    if ((from == DTYPE_FLOAT32 || from == DTYPE_FLOAT64) &&
        (to == DTYPE_INT32 || to == DTYPE_INT64))
        return float_to_integer(count, out, to, in, from);
    if (from == DTYPE_UINT8 && to == DTYPE_FLOAT32) return uint8_to_float32(count, out, in);
    if (from == DTYPE_INT64 && to == DTYPE_FLOAT32) return int64_to_float32(count, out, in);
#endif
    return 0;
}

#define From Bool
#include "kernels/elementwise/casts_from.inc"
#define From UInt8
#include "kernels/elementwise/casts_from.inc"
#define From Int8
#include "kernels/elementwise/casts_from.inc"
#define From Int16
#include "kernels/elementwise/casts_from.inc"
#define From Int32
#include "kernels/elementwise/casts_from.inc"
#define From Int64
#include "kernels/elementwise/casts_from.inc"
#define From Float8E4M3
#include "kernels/elementwise/casts_from.inc"
#define From Float8E5M2
#include "kernels/elementwise/casts_from.inc"
#define From Float16
#include "kernels/elementwise/casts_from.inc"
#define From BFloat16
#include "kernels/elementwise/casts_from.inc"
#define From Float32
#include "kernels/elementwise/casts_from.inc"
#define From Float64
#include "kernels/elementwise/casts_from.inc"
#define From Complex64
#include "kernels/elementwise/casts_from.inc"
#define From Complex128
#include "kernels/elementwise/casts_from.inc"

#define ROW(dtype, Element, ...) [dtype] = casts_from_##Element,
const LoopFamily THIS_SET(cast_loops) = {{FOR_EACH_DTYPE(ROW, )}};
