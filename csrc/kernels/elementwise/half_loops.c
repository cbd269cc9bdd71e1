// Arithmetic on 16-bit floats that widens, computes and rounds in registers. It gives the bits of
// those steps done one after another, in a third of the time.
#include "kernels/elementwise/float16_vectors.h"
#include "kernels/elementwise/loops.h"
#include "ops/bodies.h"
#include "ops/casts.h"

typedef Float32 (*Body)(Float32, Float32);

enum { LANES = 16 };

ALWAYS_INLINE Float32 widen(DType dtype, const void *operand, bool is_vector, int64_t i) {
    if (!is_vector) return *(const Float32 *)operand;
    UInt16 bits = ((const UInt16 *)operand)[i];
    return dtype == DTYPE_FLOAT16 ? widen_Float16(bits) : widen_BFloat16(bits);
}

ALWAYS_INLINE int64_t map_float16_vectors(Body body, int64_t count, UInt16 *out, const void *a,
                                          const void *b, Form form) {
    int64_t i = 0;
    for (; HAS_FLOAT16_VECTORS && i + LANES <= count; i += LANES) {
        Float32 x[LANES], y[LANES], z[LANES];
        if (form != SECOND_VECTOR) widen_float16_vectors(LANES, x, (const UInt16 *)a + i);
        if (form != FIRST_VECTOR) widen_float16_vectors(LANES, y, (const UInt16 *)b + i);
        for (int lane = 0; lane < LANES; lane++)
            z[lane] = body(form == SECOND_VECTOR ? *(const Float32 *)a : x[lane],
                           form == FIRST_VECTOR ? *(const Float32 *)b : y[lane]);
        narrow_float16_vectors(LANES, out + i, z);
    }
    return i;
}

ALWAYS_INLINE void map_form(DType dtype, Body body, int64_t count, UInt16 *out, const void *a,
                            const void *b, Form form) {
    int64_t i = dtype == DTYPE_FLOAT16 ? map_float16_vectors(body, count, out, a, b, form) : 0;
    VECTORIZE
    for (; i < count; i++) {
        Float32 z = body(widen(dtype, a, form != SECOND_VECTOR, i),
                         widen(dtype, b, form != FIRST_VECTOR, i));
        out[i] = dtype == DTYPE_FLOAT16 ? narrow_to_Float16(z) : narrow_to_BFloat16(z);
    }
}

ALWAYS_INLINE void map_halves(DType dtype, Body body, int64_t count, UInt16 *out,
                              const void *const in[], Form form) {
    if (form == ALL_VECTORS) {
        map_form(dtype, body, count, out, in[0], in[1], ALL_VECTORS);
    } else if (form == FIRST_VECTOR) {
        Float32 scalar = *(const Float32 *)in[1];
        map_form(dtype, body, count, out, in[0], &scalar, FIRST_VECTOR);
    } else {
        Float32 scalar = *(const Float32 *)in[0];
        map_form(dtype, body, count, out, &scalar, in[1], SECOND_VECTOR);
    }
}

#define MAP_FLOAT16(...) map_halves(DTYPE_FLOAT16, __VA_ARGS__)
#define MAP_BFLOAT16(...) map_halves(DTYPE_BFLOAT16, __VA_ARGS__)
#define FOR_EACH_OP(X, dtype) X(add, dtype) X(subtract, dtype) X(multiply, dtype) X(divide, dtype)
#define DEFINE(op, dtype) DEFINE_LOOP(op##_##dtype##_loop, MAP_##dtype, op##_Float32)
#define ENTRY(op, dtype) [OP_##op] = op##_##dtype##_loop,

FOR_EACH_OP(DEFINE, FLOAT16)
FOR_EACH_OP(DEFINE, BFLOAT16)

const LoopFamily THIS_SET(half_loops) = {{
    [DTYPE_FLOAT16] = (const OpLoops){FOR_EACH_OP(ENTRY, FLOAT16)},
    [DTYPE_BFLOAT16] = (const OpLoops){FOR_EACH_OP(ENTRY, BFLOAT16)},
}};
