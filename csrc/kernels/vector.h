// A register of floats, as wide as the instruction set that the including file is compiled for.
// C's operators work on it, lane by lane; this adds what they lack.
#pragma once

#include "base/compiler.h"

#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define VECTOR_REGISTERS 32
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define VECTOR_REGISTERS 16
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VECTOR_BYTES 16
#define VECTOR_REGISTERS 32
#else
#define VECTOR_BYTES 16
#define VECTOR_REGISTERS 16
#endif

#define LANES (VECTOR_BYTES / 4)

typedef float Floats __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t Ints __attribute__((vector_size(VECTOR_BYTES)));

// An array of vectors stays in registers only if every loop over it is unrolled.
#define UNROLLED _Pragma("GCC unroll 32")

// Keeps a compiler from turning a loop over a few vectors into a slower call to memcpy or memset.
#define KEEP_APART() __asm__ volatile("") // NOLINT(portability-no-assembler)

ALWAYS_INLINE Floats splat(float value) { return value - (Floats){0}; }

ALWAYS_INLINE Floats load_floats(const float *from) {
    Floats values;
    memcpy(&values, from, sizeof values);
    return values;
}

ALWAYS_INLINE void store_floats(float *to, Floats values) { memcpy(to, &values, sizeof values); }

// Keeps a compiler from loading a value again for each use, which x86 makes look free.
ALWAYS_INLINE Floats in_register(Floats values) {
#if defined(__x86_64__)
    // NOLINTNEXTLINE(portability-no-assembler)
    __asm__("" : "+v"(values)); // NOLINT(portability-no-assembler)
#endif
    return values;
}

// Where `mask` has all its bits set, `a`; where it has none, `b`.
ALWAYS_INLINE Floats choose(Ints mask, Floats a, Floats b) {
    return (Floats)((mask & (Ints)a) | (~mask & (Ints)b));
}

// These two give b where either is NaN.
ALWAYS_INLINE Floats larger_floats(Floats a, Floats b) {
#if defined(__AVX512F__)
    return _mm512_max_ps(a, b);
#elif defined(__AVX2__)
    return _mm256_max_ps(a, b);
#else
    return choose(a > b, a, b);
#endif
}

ALWAYS_INLINE Floats smaller_floats(Floats a, Floats b) {
#if defined(__AVX512F__)
    return _mm512_min_ps(a, b);
#elif defined(__AVX2__)
    return _mm256_min_ps(a, b);
#else
    return choose(a < b, a, b);
#endif
}

ALWAYS_INLINE Ints lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Ints lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

// a * b + c, rounded once where that is one instruction: everywhere but on baseline x86.
ALWAYS_INLINE Floats mul_add(Floats a, Floats b, Floats c) {
#if defined(__AVX512F__)
    return _mm512_fmadd_ps(a, b, c);
#elif defined(__AVX2__)
    return _mm256_fmadd_ps(a, b, c);
#elif defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

// These two touch only the first `count` floats, from 0 to LANES. The other lanes load as 0.
ALWAYS_INLINE Floats load_some(const float *from, int64_t count) {
#if defined(__AVX512F__)
    return _mm512_maskz_loadu_ps((__mmask16)((1U << count) - 1), from);
#elif defined(__AVX2__)
    return _mm256_maskload_ps(from, (__m256i)(lane_numbers() < (int32_t)count));
#else
    if (count == LANES) return load_floats(from);
    return (Floats){count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
#endif
}

// Reads lanes [begin, end) of the vector that starts `position` floats after `first`, and nothing
// else, so that vector may start before its array. The other lanes are 0.
ALWAYS_INLINE Floats load_lanes(const float *first, int64_t position, int32_t begin, int32_t end) {
#if defined(__AVX2__)
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const float *from = (const float *)((uintptr_t)first + (uintptr_t)position * sizeof(float));
    Ints mask = (lane_numbers() >= begin) & (lane_numbers() < end);
#if defined(__AVX512F__)
    return _mm512_maskz_loadu_ps(_mm512_movepi32_mask((__m512i)mask), from);
#else
    return _mm256_maskload_ps(from, (__m256i)mask);
#endif
#else
    if (begin <= 0 && end >= LANES) return load_floats(first + position);
    Floats values;
    UNROLLED for (int i = 0; i < LANES; i++) values[i] =
        i >= begin && i < end ? first[position + i] : 0;
    return values;
#endif
}

ALWAYS_INLINE void store_some(float *to, Floats values, int64_t count) {
#if defined(__AVX512F__)
    _mm512_mask_storeu_ps(to, (__mmask16)((1U << count) - 1), values);
#else // AMD's processors take dozens of cycles over AVX2's masked store
    if (count == LANES) {
        store_floats(to, values);
        return;
    }
    float lanes[LANES];
    store_floats(lanes, values);
    UNROLLED
    for (int piece = LANES / 2, done = 0; piece > 0; piece /= 2) {
        if (!(count & piece)) continue;
        memcpy(to + done, lanes + done, (size_t)piece * sizeof(float));
        done += piece;
    }
#endif
}

// Lane i of the result is lane index(i) of `a` followed by `b`.
#if LANES == 16
#define FOR_EACH_LANE(f)                                                                           \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
#elif LANES == 8
#define FOR_EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
#define FOR_EACH_LANE(f) f(0), f(1), f(2), f(3)
#endif
#if defined(__clang__)
#define SHUFFLE(a, b, index) __builtin_shufflevector(a, b, FOR_EACH_LANE(index))
#else
#define SHUFFLE(a, b, index) __builtin_shuffle(a, b, (Ints){FOR_EACH_LANE(index)})
#endif

#define EVEN_LANE(i) (2 * (i))
#define ODD_LANE(i) (2 * (i) + 1)
#define LOW_ZIP_LANE(i) ((i) / 2 + (i) % 2 * LANES)
#define HIGH_ZIP_LANE(i) (LOW_ZIP_LANE(i) + LANES / 2)

// Take a pair of vectors apart into their even and odd lanes, and put them together again.
ALWAYS_INLINE Floats even_lanes(Floats a, Floats b) { return SHUFFLE(a, b, EVEN_LANE); }
ALWAYS_INLINE Floats odd_lanes(Floats a, Floats b) { return SHUFFLE(a, b, ODD_LANE); }
ALWAYS_INLINE Floats zip_low(Floats a, Floats b) { return SHUFFLE(a, b, LOW_ZIP_LANE); }
ALWAYS_INLINE Floats zip_high(Floats a, Floats b) { return SHUFFLE(a, b, HIGH_ZIP_LANE); }
