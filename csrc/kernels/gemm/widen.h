// Loads of float32, float16 or bfloat16 as floats. `dtype` is a constant wherever these are used.
#pragma once

#include "base/dtype.h"
#include "kernels/vector.h"
#include "ops/narrow_floats.h"

// Calls `function(dtype, ...)` so that it is compiled once for each of the three.
#define FOR_MATRIX_DTYPE(dtype, function, ...)                                                     \
    ((dtype) == DTYPE_FLOAT32    ? function(DTYPE_FLOAT32, __VA_ARGS__)                            \
     : (dtype) == DTYPE_BFLOAT16 ? function(DTYPE_BFLOAT16, __VA_ARGS__)                           \
                                 : function(DTYPE_FLOAT16, __VA_ARGS__))

ALWAYS_INLINE const char *item_at(DType dtype, const char *first, int64_t position) {
    return first + position * (dtype == DTYPE_FLOAT32 ? 4 : 2);
}

ALWAYS_INLINE float widen_one(DType dtype, const char *from) {
    if (dtype == DTYPE_FLOAT32) return *(const float *)from;
    uint16_t bits = *(const uint16_t *)from;
    return dtype == DTYPE_BFLOAT16 ? widen_BFloat16(bits) : widen_Float16(bits);
}

ALWAYS_INLINE Floats widen_all(DType dtype, const char *from) {
    if (dtype == DTYPE_FLOAT32) return load_floats((const float *)from);
#if defined(__AVX512F__)
    __m256i halves = _mm256_loadu_si256((const __m256i *)from);
    if (dtype == DTYPE_FLOAT16) return _mm512_cvtph_ps(halves);
    return (Floats)_mm512_slli_epi32(_mm512_cvtepu16_epi32(halves), 16);
#elif defined(__AVX2__)
    __m128i halves = _mm_loadu_si128((const __m128i *)from);
    if (dtype == DTYPE_FLOAT16) return _mm256_cvtph_ps(halves);
    return (Floats)_mm256_slli_epi32(_mm256_cvtepu16_epi32(halves), 16);
#elif defined(__aarch64__)
    uint16x4_t halves = vld1_u16((const uint16_t *)from);
    if (dtype == DTYPE_FLOAT16) return vcvt_f32_f16(vreinterpret_f16_u16(halves));
    return (Floats)vshll_n_u16(halves, 16);
#else
    float lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = widen_one(dtype, item_at(dtype, from, lane));
    return load_floats(lanes);
#endif
}

// Reads only `count` elements, from 0 to LANES. The other lanes are 0.
ALWAYS_INLINE Floats widen_some(DType dtype, const char *from, int64_t count) {
    if (count == LANES) return widen_all(dtype, from);
    if (dtype == DTYPE_FLOAT32) return load_some((const float *)from, count);
    uint16_t halves[LANES] = {0};
    memcpy(halves, from, (size_t)count * sizeof *halves);
    return widen_all(dtype, (const char *)halves);
}
