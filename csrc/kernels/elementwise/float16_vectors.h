// float16 conversion by the CPU's own instructions, which compilers do not find by themselves.
// Each function converts a whole number of vectors, and returns how many elements that was.
#pragma once

#include "base/compiler.h"

#if defined(__F16C__)
#include <immintrin.h>
#define HAS_FLOAT16_VECTORS 1
#elif defined(__aarch64__)
#include <arm_neon.h>
#define HAS_FLOAT16_VECTORS 1
#else
#define HAS_FLOAT16_VECTORS 0
#endif

ALWAYS_INLINE int64_t widen_float16_vectors(int64_t count, float *out, const uint16_t *in) {
    int64_t i = 0;
#if defined(__AVX512F__)
    for (; i + 16 <= count; i += 16)
        _mm512_storeu_ps(out + i, _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)(in + i))));
#endif
#if defined(__F16C__)
#pragma GCC unroll 4
    for (; i + 8 <= count; i += 8)
        _mm256_storeu_ps(out + i, _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(in + i))));
#elif defined(__aarch64__)
#pragma GCC unroll 4
    for (; i + 4 <= count; i += 4)
        vst1q_f32(out + i, vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(in + i))));
#endif
    return i;
}

ALWAYS_INLINE int64_t narrow_float16_vectors(int64_t count, uint16_t *out, const float *in) {
    int64_t i = 0;
#if defined(__AVX512F__)
    for (; i + 16 <= count; i += 16)
        _mm256_storeu_si256((__m256i *)(out + i),
                            _mm512_cvtps_ph(_mm512_loadu_ps(in + i), _MM_FROUND_TO_NEAREST_INT));
#endif
#if defined(__F16C__)
#pragma GCC unroll 4
    for (; i + 8 <= count; i += 8)
        _mm_storeu_si128((__m128i *)(out + i),
                         _mm256_cvtps_ph(_mm256_loadu_ps(in + i), _MM_FROUND_TO_NEAREST_INT));
#elif defined(__aarch64__)
#pragma GCC unroll 4
    for (; i + 4 <= count; i += 4)
        vst1_u16(out + i, vreinterpret_u16_f16(vcvt_f16_f32(vld1q_f32(in + i))));
#endif
    return i;
}
