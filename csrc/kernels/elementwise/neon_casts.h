// Arm's conversions truncate, saturate and give 0 for NaN, just as a cast must. Compilers cannot
// know that, and spend five times the instructions. Gives how many elements it has converted.
#pragma once

#include "base/dtype.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#define HAS_NEON_CASTS

ALWAYS_INLINE uint16x8_t to_eight_uint16(const float *in) {
    return vqmovn_high_u32(vqmovn_u32(vcvtq_u32_f32(vld1q_f32(in))),
                           vcvtq_u32_f32(vld1q_f32(in + 4)));
}

ALWAYS_INLINE int64_t float32_to_integer(int64_t count, void *out, DType to, const float *in) {
    int64_t i = 0;
    if (to != DTYPE_UINT8 && to != DTYPE_INT32 && to != DTYPE_INT64) return 0;
#pragma GCC unroll 2
    for (; i + 8 <= count; i += 8) {
        if (to == DTYPE_UINT8) vst1_u8((uint8_t *)out + i, vqmovn_u16(to_eight_uint16(in + i)));
        for (int half = 0; to != DTYPE_UINT8 && half < 2; half++) {
            int64_t k = i + 4 * half;
            float32x4_t x = vld1q_f32(in + k);
            if (to == DTYPE_INT32) {
                vst1q_s32((int32_t *)out + k, vcvtq_s32_f32(x));
            } else {
                vst1q_s64((int64_t *)out + k, vcvtq_s64_f64(vcvt_f64_f32(vget_low_f32(x))));
                vst1q_s64((int64_t *)out + k + 2, vcvtq_s64_f64(vcvt_high_f64_f32(x)));
            }
        }
    }
    return i;
}
#endif
