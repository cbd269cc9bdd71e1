// What the loops in fold_loops.inc ask of a vector. That of float64 has a single lane.
#pragma once

#include "kernels/vector.h"

#define splat_float32 splat
#define load_float32 load_some
#define store_float32 store_some
#define evens_float32 even_lanes
#define odds_float32 odd_lanes
#define numbers_float32 lane_numbers

// Where `a` is greater than `b`, `yes`; elsewhere `no`.
ALWAYS_INLINE Floats where_greater_float32(Ints a, Ints b, Floats yes, Floats no) {
#if defined(__AVX512F__)
    return _mm512_mask_mov_ps(no, _mm512_cmpgt_epi32_mask((__m512i)a, (__m512i)b), yes);
#else
    return choose(a > b, yes, no);
#endif
}

// NaN if either is, and `b` if they are equal.
ALWAYS_INLINE Floats larger_float32(Floats a, Floats b) {
#if defined(__AVX512F__)
    return _mm512_mask_max_ps(a, _mm512_cmp_ps_mask(a, a, _CMP_ORD_Q), a, b);
#elif defined(__AVX2__)
    return _mm256_blendv_ps(_mm256_max_ps(a, b), a, (Floats)(a != a));
#else
    return choose((a > b) | (a != a), a, b);
#endif
}

// Lane i is from[offsets[i]]. They are `near` if all lie in the first two vectors, which are then
// read whole.
ALWAYS_INLINE Floats pick_float32(const float *from, Ints offsets, bool near) {
#if defined(__AVX512F__)
    if (!near) return _mm512_i32gather_ps((__m512i)offsets, from, 4);
    return _mm512_permutex2var_ps(load_floats(from), (__m512i)offsets, load_floats(from + LANES));
#elif defined(__AVX2__)
    if (!near) return _mm256_i32gather_ps(from, (__m256i)offsets, 4);
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(load_floats(from), (__m256i)offsets),
                            _mm256_permutevar8x32_ps(load_floats(from + LANES), (__m256i)offsets),
                            (Floats)(offsets >= LANES));
#else
#if defined(__aarch64__)
    if (near) {
        uint8x16x2_t bytes = {
            {(uint8x16_t)load_floats(from), (uint8x16_t)load_floats(from + LANES)}};
        return (Floats)vqtbl2q_u8(bytes, (uint8x16_t)(offsets * 0x04040404 + 0x03020100));
    }
#endif
    return (Floats){from[offsets[0]], from[offsets[1]], from[offsets[2]], from[offsets[3]]};
#endif
}

// `condition` is the result of comparisons.
ALWAYS_INLINE Ints where_set_float32(Ints condition, Ints yes, Ints no) {
    return (condition & yes) | (~condition & no);
}

ALWAYS_INLINE void store_integers_float32(int32_t *to, Ints values, int64_t count) {
    store_some((float *)to, (Floats)values, count);
}

ALWAYS_INLINE bool is_zero_float32(Floats values) {
    Ints nonzero = values != 0;
    int32_t any = 0;
    for (int lane = 0; lane < LANES; lane++) any |= nonzero[lane];
    return !any;
}

ALWAYS_INLINE double splat_float64(double value) { return value; }
ALWAYS_INLINE double load_float64(const double *from, int64_t count) { return count ? *from : 0; }
ALWAYS_INLINE void store_float64(double *to, double value, int64_t count) { *to = value; }
ALWAYS_INLINE double evens_float64(double a, double b) { return a; }
ALWAYS_INLINE double odds_float64(double a, double b) { return b; }
ALWAYS_INLINE int32_t numbers_float64(void) { return 0; }
ALWAYS_INLINE bool is_zero_float64(double value) { return value == 0; }

ALWAYS_INLINE double where_greater_float64(int32_t a, int32_t b, double yes, double no) {
    return a > b ? yes : no;
}

ALWAYS_INLINE int32_t where_set_float64(int32_t condition, int32_t yes, int32_t no) {
    return (-condition & yes) | (~-condition & no);
}

ALWAYS_INLINE void store_integers_float64(int32_t *to, int32_t value, int64_t count) {
    *to = value;
}

ALWAYS_INLINE double larger_float64(double a, double b) {
    double largest = a > b ? a : b;
    return a != a ? a : largest;
}

ALWAYS_INLINE double pick_float64(const double *from, int32_t offset, bool near) {
    return from[offset];
}
