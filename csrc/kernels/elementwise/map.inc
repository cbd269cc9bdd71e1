// Maps a body over contiguous operands. Included once per pair of T and Out, with MAP(arity)
// naming the functions and First as the type of the first operand. `body` is always a constant,
// so it is inlined and the loop vectorises.

ALWAYS_INLINE void MAP(1)(Out (*body)(First), int64_t count, Out *out, const void *const in[],
                          Form form) {
    const First *a = in[0];
    VECTORIZE
    for (int64_t i = 0; i < count; i++) out[i] = body(a[i]);
}

ALWAYS_INLINE void MAP(2)(Out (*body)(First, T), int64_t count, Out *out, const void *const in[],
                          Form form) {
    const First *a = in[0];
    const T *b = in[1];
    if (form == ALL_VECTORS) {
        VECTORIZE
        for (int64_t i = 0; i < count; i++) out[i] = body(a[i], b[i]);
    } else if (form == FIRST_VECTOR) {
        T b0 = *b;
        VECTORIZE
        for (int64_t i = 0; i < count; i++) out[i] = body(a[i], b0);
    } else {
        First a0 = *a;
        VECTORIZE
        for (int64_t i = 0; i < count; i++) out[i] = body(a0, b[i]);
    }
}

ALWAYS_INLINE void MAP(3)(Out (*body)(First, T, T), int64_t count, Out *out, const void *const in[],
                          Form form) {
    const First *a = in[0];
    const T *b = in[1], *c = in[2];
    if (form == ALL_VECTORS) {
        VECTORIZE
        for (int64_t i = 0; i < count; i++) out[i] = body(a[i], b[i], c[i]);
    } else {
        T b0 = *b, c0 = *c;
        VECTORIZE
        for (int64_t i = 0; i < count; i++) out[i] = body(a[i], b0, c0);
    }
}

ALWAYS_INLINE void MAP(4)(Out (*body)(First, T, T, T), int64_t count, Out *out,
                          const void *const in[], Form form) {
    const First *a = in[0];
    const T *b = in[1], *c = in[2], *d = in[3];
    if (form == ALL_VECTORS) {
        VECTORIZE
        for (int64_t i = 0; i < count; i++) out[i] = body(a[i], b[i], c[i], d[i]);
    } else {
        T b0 = *b, c0 = *c, d0 = *d;
        VECTORIZE
        for (int64_t i = 0; i < count; i++) out[i] = body(a[i], b0, c0, d0);
    }
}

#undef First
#undef Out
#undef MAP
