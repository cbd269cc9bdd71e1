// What op bodies take for granted when they are compiled as C. A GPU dialect supplies the same
// names in its own words, so everything else in this folder is shared with it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BODY static inline __attribute__((always_inline))
// For a long function that no loop could vectorise, which is then compiled only once.
#define COLD_BODY static __attribute__((noinline, unused))

#define HAS_FLOAT64 1

// Whether fma is one instruction.
#if defined(__FMA__) || defined(__aarch64__)
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

// The C math library's function of that name, for one type.
#define LIBM_Float32(name) __builtin_##name##f
#define LIBM_Float64(name) __builtin_##name

typedef uint8_t Bool; // any byte other than 0 is true; results are 0 or 1
typedef uint8_t UInt8;
typedef int8_t Int8;
typedef int16_t Int16;
typedef int32_t Int32;
typedef int64_t Int64;
typedef uint16_t UInt16;
typedef uint32_t UInt32;
typedef uint64_t UInt64;
typedef float Float32;
typedef double Float64;

// The narrow floats are held as their bits.
typedef uint8_t Float8E4M3;
typedef uint8_t Float8E5M2;
typedef uint16_t Float16;
typedef uint16_t BFloat16;

// Hides a constant from the compiler. Knowing a clamp's limit, gcc makes the clamp two selects and
// a comparison, or a branch, instead of one instruction.
extern const Float32 opaque_one;
#define OPAQUE(constant) ((constant) * opaque_one)

typedef struct {
    Float32 real, imag;
} Complex64;

typedef struct {
    Float64 real, imag;
} Complex128;

#define REINTERPRET(From, To, x)                                                                   \
    ((union {                                                                                      \
         From from;                                                                                \
         To to;                                                                                    \
     }){x}                                                                                         \
         .to)

BODY UInt32 to_bits_Float32(Float32 x) { return REINTERPRET(Float32, UInt32, x); }
BODY UInt64 to_bits_Float64(Float64 x) { return REINTERPRET(Float64, UInt64, x); }
BODY Float32 from_bits_Float32(UInt32 bits) { return REINTERPRET(UInt32, Float32, bits); }
BODY Float64 from_bits_Float64(UInt64 bits) { return REINTERPRET(UInt64, Float64, bits); }
