// Casts that AVX2 does in a few instructions as long as the values are ordinary. Each function
// converts vectors until it meets one that is not, and returns how many elements it has done.
// AVX-512 has the instructions that AVX2 lacks, and compilers use them.
#pragma once

#include "base/dtype.h"

#if defined(__AVX2__) && !defined(__AVX512F__)
#define HAS_AVX2_CASTS

#include <immintrin.h>

// Packing and shuffling work on each half of a vector, which leaves the middle quarters swapped.
ALWAYS_INLINE __m256i swap_middle_quarters(__m256i x) { return _mm256_permute4x64_epi64(x, 0xD8); }

ALWAYS_INLINE __m256i rounded_upper_halves(__m256 x) {
    __m256i bits = _mm256_castps_si256(x);
    __m256i is_odd = _mm256_and_si256(_mm256_srli_epi32(bits, 16), _mm256_set1_epi32(1));
    __m256i nudge = _mm256_add_epi32(is_odd, _mm256_set1_epi32(0x7FFF));
    return _mm256_srli_epi32(_mm256_add_epi32(bits, nudge), 16);
}

// Stops at a NaN.
ALWAYS_INLINE int64_t float32_to_bfloat16(int64_t count, uint16_t *out, const float *in) {
    int64_t i = 0;
    for (; i + 16 <= count; i += 16) {
        __m256 first = _mm256_loadu_ps(in + i), second = _mm256_loadu_ps(in + i + 8);
        if (UNLIKELY(_mm256_movemask_ps(_mm256_cmp_ps(first, second, _CMP_UNORD_Q)))) break;
        __m256i packed =
            _mm256_packus_epi32(rounded_upper_halves(first), rounded_upper_halves(second));
        _mm256_storeu_si256((__m256i *)(out + i), swap_middle_quarters(packed));
    }
    return i;
}

// Never stops early. Compilers widen in two steps, with twice the shuffles.
ALWAYS_INLINE int64_t uint8_to_float32(int64_t count, float *out, const uint8_t *in) {
    int64_t i = 0;
#pragma GCC unroll 4
    for (; i + 8 <= count; i += 8) {
        __m256i wide = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(in + i)));
        _mm256_storeu_ps(out + i, _mm256_cvtepi32_ps(wide));
    }
    return i;
}

// Eight floats, from the i-th on.
ALWAYS_INLINE __m256i truncated(const void *in, DType from, int64_t i) {
    if (from == DTYPE_FLOAT32) return _mm256_cvttps_epi32(_mm256_loadu_ps((const float *)in + i));
    return _mm256_setr_m128i(_mm256_cvttpd_epi32(_mm256_loadu_pd((const double *)in + i)),
                             _mm256_cvttpd_epi32(_mm256_loadu_pd((const double *)in + i + 4)));
}

// Stops outside int32's range, where the instruction gives its lowest value.
ALWAYS_INLINE int64_t float_to_integer(int64_t count, void *out, DType to, const void *in,
                                       DType from) {
    int64_t i = 0;
    for (__m256i *next = out; i + 16 <= count; i += 16) {
        __m256i whole[2] = {truncated(in, from, i), truncated(in, from, i + 8)};
        __m256i least = _mm256_min_epi32(whole[0], whole[1]);
        if (UNLIKELY(_mm256_movemask_epi8(_mm256_cmpeq_epi32(least, _mm256_set1_epi32(INT32_MIN)))))
            break;
        for (int k = 0; k < 2; k++) {
            if (to == DTYPE_INT32) {
                _mm256_storeu_si256(next++, whole[k]);
            } else {
                _mm256_storeu_si256(next++,
                                    _mm256_cvtepi32_epi64(_mm256_castsi256_si128(whole[k])));
                _mm256_storeu_si256(next++,
                                    _mm256_cvtepi32_epi64(_mm256_extracti128_si256(whole[k], 1)));
            }
        }
    }
    return i;
}

// Stops outside int32's range.
ALWAYS_INLINE int64_t int64_to_float32(int64_t count, float *out, const int64_t *in) {
    int64_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __m256 first = _mm256_loadu_ps((const float *)(in + i));
        __m256 second = _mm256_loadu_ps((const float *)(in + i + 4));
        __m256i lower = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0x88));
        __m256i upper = _mm256_castps_si256(_mm256_shuffle_ps(first, second, 0xDD));
        __m256i fits = _mm256_cmpeq_epi32(upper, _mm256_srai_epi32(lower, 31));
        if (UNLIKELY(_mm256_movemask_epi8(fits) != -1)) break;
        _mm256_storeu_ps(out + i, _mm256_cvtepi32_ps(swap_middle_quarters(lower)));
    }
    return i;
}
#endif
