#include "kernels/elementwise/pair_loops.h"

#include "ops/bodies.h"

typedef Float32 (*Body)(Float32, Float32);

// Returns whether any result is NaN.
ALWAYS_INLINE bool map_pair(Body inner, Body outer, int64_t count, Float32 *out,
                            const void *const in[], unsigned form) {
    const Float32 *a = in[0], *b = in[1], *c = in[2];
    Float32 a0 = *a, b0 = *b, c0 = *c;
    Int32 has_nan = 0;
    VECTORIZE
#pragma GCC unroll 2
    for (int64_t i = 0; i < count; i++) {
        Float32 x = inner((form & INNER_FORM) == SECOND_VECTOR ? a0 : a[i],
                          (form & INNER_FORM) == FIRST_VECTOR ? b0 : b[i]);
        Float32 y = form & OTHER_IS_SCALAR ? c0 : c[i];
        Float32 z = form & OTHER_IS_FIRST ? outer(y, x) : outer(x, y);
        has_nan |= z != z ? -1 : 0;
        out[i] = z;
    }
    return has_nan;
}

// Which of two NaNs an op passes on is the compiler's choice in each loop. To give the very bits
// of the separate ops, a result with a NaN is made again by their own loops.
static void run_separately(Op inner, Op outer, int64_t count, void *out, const void *const in[],
                           unsigned form) {
    op_loop(inner, DTYPE_FLOAT32)(count, out, in, form & INNER_FORM);
    bool is_first = form & OTHER_IS_FIRST;
    const void *operands[] = {is_first ? in[2] : out, is_first ? out : in[2]};
    Form with_scalar = is_first ? SECOND_VECTOR : FIRST_VECTOR;
    op_loop(outer, DTYPE_FLOAT32)(count, out, operands,
                                  form & OTHER_IS_SCALAR ? with_scalar : ALL_VECTORS);
}

// Makes the form a constant in each of its cases.
ALWAYS_INLINE bool map_any_form(Body inner, Body outer, int64_t count, Float32 *out,
                                const void *const in[], unsigned form) {
#define CASE(form)                                                                                 \
    case form: return map_pair(inner, outer, count, out, in, form);
#define CASES(other)                                                                               \
    CASE(ALL_VECTORS | (other)) CASE(FIRST_VECTOR | (other)) CASE(SECOND_VECTOR | (other))
    switch (form) {
        CASES(0)
        CASES(OTHER_IS_SCALAR)
        CASES(OTHER_IS_FIRST)
        CASES(OTHER_IS_FIRST | OTHER_IS_SCALAR)
    default: return true;
    }
}

#define FOR_EACH_OUTER(X, inner)                                                                   \
    X(inner, add) X(inner, subtract) X(inner, multiply) X(inner, divide)
#define FOR_EACH_PAIR(X)                                                                           \
    FOR_EACH_OUTER(X, add)                                                                         \
    FOR_EACH_OUTER(X, subtract) FOR_EACH_OUTER(X, multiply) FOR_EACH_OUTER(X, divide)

#define DEFINE_PAIR(inner, outer)                                                                  \
    static void inner##_then_##outer(int64_t count, void *out, const void *const in[],             \
                                     Form form) {                                                  \
        if (map_any_form(inner##_Float32, outer##_Float32, count, out, in, form))                  \
            run_separately(OP_##inner, OP_##outer, count, out, in, form);                          \
    }
FOR_EACH_PAIR(DEFINE_PAIR)

#define ENTRY(inner, outer) [OP_##inner][OP_##outer] = inner##_then_##outer,
const PairLoops THIS_SET(pair_loops) = {{FOR_EACH_PAIR(ENTRY)}};
