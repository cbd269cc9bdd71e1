// Division by one number is multiplication by its scaled reciprocal. For n and d below 2^w, with
// d >= 2, s = ceil(log2(d)) and m = ceil(2^(w + s) / d), which is below 2^(w + 1),
//
//     n / d = (n * m) >> (w + s)
//
// (Granlund and Montgomery, 1994). A negative n is first complemented, which makes it round down.
#include "kernels/elementwise/divisor_loops.h"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef unsigned __int128 UInt128;

typedef struct {
    uint64_t multiplier;
    int shift; // still to do, once the upper half of the product is taken
} Reciprocal;

// `bits` is the width of half the product: w + 1.
ALWAYS_INLINE Reciprocal reciprocal_of(uint64_t divisor, int bits) {
    int log = 64 - __builtin_clzll(divisor - 1);
    UInt128 power = (UInt128)1 << (bits - 1 + log);
    return (Reciprocal){(uint64_t)((power - 1) / divisor) + 1, log - 1};
}

ALWAYS_INLINE int32_t floor_quotient_32(int32_t n, Reciprocal by) {
    int32_t sign = n >> 31;
    uint32_t upper = (uint32_t)((uint64_t)(uint32_t)(n ^ sign) * (uint32_t)by.multiplier >> 32);
    return (int32_t)(upper >> by.shift) ^ sign;
}

ALWAYS_INLINE int64_t floor_quotient_64(int64_t n, Reciprocal by) {
    int64_t sign = n >> 63;
    uint64_t upper = (uint64_t)((UInt128)(uint64_t)(n ^ sign) * by.multiplier >> 64);
    return (int64_t)(upper >> by.shift) ^ sign;
}

// Does whole vectors, and returns how many elements that was. Compilers take twice the
// instructions, by putting the lanes in order before each multiplication.
ALWAYS_INLINE int64_t divide_int32_vectors(int64_t count, int32_t *out, const int32_t *n, int32_t d,
                                           Reciprocal by, bool wants_remainder) {
    int64_t i = 0;
#if defined(__AVX2__)
    __m256i multiplier = _mm256_set1_epi32((int32_t)by.multiplier);
    __m256i shift = _mm256_set1_epi32(by.shift), divisor = _mm256_set1_epi32(d);
    for (; i + 8 <= count; i += 8) {
        __m256i x = _mm256_loadu_si256((const __m256i *)(n + i)), sign = _mm256_srai_epi32(x, 31);
        __m256i even = _mm256_xor_si256(x, sign), odd = _mm256_shuffle_epi32(even, 0xF5);
        even = _mm256_shuffle_epi32(_mm256_mul_epu32(even, multiplier), 0xF5);
        __m256i upper = _mm256_blend_epi32(even, _mm256_mul_epu32(odd, multiplier), 0xAA);
        __m256i result = _mm256_xor_si256(_mm256_srlv_epi32(upper, shift), sign);
        if (wants_remainder) result = _mm256_sub_epi32(x, _mm256_mullo_epi32(result, divisor));
        _mm256_storeu_si256((__m256i *)(out + i), result);
    }
#elif defined(__aarch64__)
    uint32x4_t multiplier = vdupq_n_u32((uint32_t)by.multiplier);
    for (; i + 4 <= count; i += 4) {
        int32x4_t x = vld1q_s32(n + i), sign = x >> 31;
        uint32x4_t size = (uint32x4_t)(x ^ sign);
        uint64x2_t low = vmull_u32(vget_low_u32(size), vget_low_u32(multiplier));
        uint32x4_t upper =
            vuzp2q_u32((uint32x4_t)low, (uint32x4_t)vmull_high_u32(size, multiplier));
        int32x4_t result = (int32x4_t)(upper >> by.shift) ^ sign;
        vst1q_s32(out + i, wants_remainder ? vmlsq_n_s32(x, result, d) : result);
    }
#endif
    return i;
}

#if defined(__AVX2__)
typedef uint64_t Words __attribute__((vector_size(32)));

ALWAYS_INLINE Words low_product(Words a, Words b) {
    return (Words)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

ALWAYS_INLINE Words upper_product(Words n, Words m) {
    Words middle = low_product(n >> 32, m) + (low_product(n, m) >> 32);
    Words other = low_product(n, m >> 32) + (middle & UINT32_MAX);
    return low_product(n >> 32, m >> 32) + (middle >> 32) + (other >> 32);
}
#endif

ALWAYS_INLINE int64_t divide_int64_vectors(int64_t count, int64_t *out, const int64_t *n, int64_t d,
                                           Reciprocal by, bool wants_remainder) {
    int64_t i = 0;
#if defined(__AVX2__)
    Words multiplier = (Words){0} + by.multiplier;
    for (; i + 4 <= count; i += 4) {
        Words x = (Words)_mm256_loadu_si256((const __m256i *)(n + i)), sign = -(x >> 63);
        Words result = upper_product(x ^ sign, multiplier) >> by.shift ^ sign;
        if (wants_remainder) result = x - result * (uint64_t)d;
        _mm256_storeu_si256((__m256i *)(out + i), (__m256i)result);
    }
#endif
    return i;
}

// Divisors below 2 are rare, and take the general loop.
#define DEFINE_DIVISION(op, T, dtype, bits, result)                                                \
    static void op##_##T(int64_t count, void *out, const void *const in[], Form form) {            \
        const T *n = in[0], d = *(const T *)in[1];                                                 \
        if (d < 2) {                                                                               \
            op_loop(OP_##op, dtype)(count, out, in, form);                                         \
            return;                                                                                \
        }                                                                                          \
        Reciprocal by = reciprocal_of((uint64_t)d, bits);                                          \
        int64_t i = 0;                                                                             \
        if ((dtype) == DTYPE_INT32)                                                                \
            i = divide_int32_vectors(count, out, in[0], (int32_t)d, by, OP_##op == OP_remainder);  \
        if ((dtype) == DTYPE_INT64)                                                                \
            i = divide_int64_vectors(count, out, in[0], d, by, OP_##op == OP_remainder);           \
        VECTORIZE                                                                                  \
        for (; i < count; i++) ((T *)out)[i] = (T)(result);                                        \
    }

#define DEFINE_DIVISIONS(T, dtype, bits)                                                           \
    DEFINE_DIVISION(floor_divide, T, dtype, bits, floor_quotient_##bits(n[i], by))                 \
    DEFINE_DIVISION(remainder, T, dtype, bits, n[i] - d * floor_quotient_##bits(n[i], by))

DEFINE_DIVISIONS(uint8_t, DTYPE_UINT8, 32)
DEFINE_DIVISIONS(int8_t, DTYPE_INT8, 32)
DEFINE_DIVISIONS(int16_t, DTYPE_INT16, 32)
DEFINE_DIVISIONS(int32_t, DTYPE_INT32, 32)
DEFINE_DIVISIONS(int64_t, DTYPE_INT64, 64)

#define DEFINE_HAS_ZERO(T)                                                                         \
    static bool has_zero_##T(int64_t count, const void *divisors) {                                \
        T found = 0;                                                                               \
        for (int64_t i = 0; i < count; i++) found |= ((const T *)divisors)[i] == 0;                \
        return found;                                                                              \
    }

DEFINE_HAS_ZERO(uint8_t)
DEFINE_HAS_ZERO(uint16_t)
DEFINE_HAS_ZERO(uint32_t)
DEFINE_HAS_ZERO(uint64_t)

#define BY_DTYPE(op)                                                                               \
    {[DTYPE_UINT8] = op##_uint8_t, op##_int8_t, op##_int16_t, op##_int32_t, op##_int64_t}

const DivisorLoops THIS_SET(divisor_loops) = {
    {has_zero_uint8_t, has_zero_uint16_t, has_zero_uint32_t, has_zero_uint64_t},
    BY_DTYPE(floor_divide),
    BY_DTYPE(remainder),
};
