// x y is x times y's real part, plus x with its parts swapped times (-1, 1) times y's imaginary
// part.
#include "kernels/elementwise/complex_product_loops.h"

#include "kernels/vector.h"

typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));

// A part takes `words` lanes of a vector of floats, which is all that a shuffle needs to know.
#define LANE_OF_PART(i, words, part)                                                               \
    ((i) / (2 * (words)) * 2 * (words) + (part) * (words) + (i) % (words))
#define REAL_1(i) LANE_OF_PART(i, 1, 0)
#define REAL_2(i) LANE_OF_PART(i, 2, 0)
#define IMAG_1(i) LANE_OF_PART(i, 1, 1)
#define IMAG_2(i) LANE_OF_PART(i, 2, 1)
#define SWAP_1(i) ((i) ^ 1)
#define SWAP_2(i) ((i) ^ 2)

ALWAYS_INLINE Floats multiply_vectors(int words, Floats x, Floats y) {
    Ints real_signs = (lane_numbers() % (2 * words) == words - 1) & INT32_MIN;
    Floats real = words == 1 ? SHUFFLE(y, y, REAL_1) : SHUFFLE(y, y, REAL_2);
    Floats imag = words == 1 ? SHUFFLE(y, y, IMAG_1) : SHUFFLE(y, y, IMAG_2);
    Floats swapped = words == 1 ? SHUFFLE(x, x, SWAP_1) : SHUFFLE(x, x, SWAP_2);
    imag = (Floats)((Ints)imag ^ real_signs);
    if (words == 1) return x * real + swapped * imag;
    return (Floats)((Doubles)x * (Doubles)real + (Doubles)swapped * (Doubles)imag);
}

ALWAYS_INLINE Floats repeated(int words, const float *number) {
    float lanes[LANES];
    for (int i = 0; i < LANES; i += 2 * words) memcpy(lanes + i, number, 2 * sizeof(float) * words);
    return load_floats(lanes);
}

ALWAYS_INLINE void multiply_in_form(int words, int64_t count, float *out, const float *x,
                                    const float *y, Form form) {
    Floats one = form == ALL_VECTORS ? splat(0) : repeated(words, form == FIRST_VECTOR ? y : x);
    int64_t i = 0, rest = count * 2 * words;
    for (; rest >= LANES; i += LANES, rest -= LANES)
        store_floats(out + i,
                     multiply_vectors(words, form == SECOND_VECTOR ? one : load_floats(x + i),
                                      form == FIRST_VECTOR ? one : load_floats(y + i)));
    if (rest == 0) return;
    store_some(out + i,
               multiply_vectors(words, form == SECOND_VECTOR ? one : load_some(x + i, rest),
                                form == FIRST_VECTOR ? one : load_some(y + i, rest)),
               rest);
}

#define DEFINE_PRODUCT(T, words)                                                                   \
    static void multiply_##T(int64_t count, void *out, const void *const in[], Form form) {        \
        if (form == ALL_VECTORS)                                                                   \
            multiply_in_form(words, count, out, in[0], in[1], ALL_VECTORS);                        \
        else                                                                                       \
            multiply_in_form(words, count, out, in[0], in[1], form);                               \
    }
DEFINE_PRODUCT(complex64, 1)
DEFINE_PRODUCT(complex128, 2)

const ComplexProductLoops THIS_SET(complex_product_loops) = {
    {[DTYPE_COMPLEX64] = multiply_complex64, [DTYPE_COMPLEX128] = multiply_complex128}};
