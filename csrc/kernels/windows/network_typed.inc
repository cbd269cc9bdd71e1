// The loops of kernels/windows/network.h for the element type Real. network.c includes this once
// per type.

typedef Real TYPED(Vector)
    __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(Real)), may_alias));
#define Vector TYPED(Vector)
#define VECTOR_LENGTH ((int64_t)(VECTOR_BYTES / sizeof(Real)))

ALWAYS_INLINE Real TYPED(larger_or_nan)(Real a, Real b) {
    Real largest = a > b ? a : b;
    return a != a ? a : largest;
}

// Needs count >= vectors * VECTOR_LENGTH: the last step moves back to end exactly at `count`.
ALWAYS_INLINE void TYPED(weigh_vectors)(int vectors, int64_t count, Real *out, const Real *in,
                                        int64_t taps, const int64_t offsets[], const Real *weights,
                                        Real bias) {
    int64_t step = vectors * VECTOR_LENGTH;
    for (int64_t next = 0; next < count; next += step) {
        int64_t i = smaller(next, count - step);
        Vector sums[VECTORS_IN_FLIGHT];
        for (int v = 0; v < vectors; v++) sums[v] = bias - (Vector){0};
        for (int64_t tap = 0; tap < taps; tap++) {
            const Vector *values = (const Vector *)(in + offsets[tap] + i);
            for (int v = 0; v < vectors; v++) sums[v] += weights[tap] * values[v];
        }
        for (int v = 0; v < vectors; v++) ((Vector *)(out + i))[v] = sums[v];
    }
}

static void TYPED(weigh_taps)(int64_t count, void *target, const void *source, int64_t taps,
                              const int64_t offsets[], const void *tap_weights, const void *start) {
    Real *out = target, bias = start ? *(const Real *)start : 0;
    const Real *in = source, *weights = tap_weights;
    if (count >= VECTORS_IN_FLIGHT * VECTOR_LENGTH) {
        TYPED(weigh_vectors)(VECTORS_IN_FLIGHT, count, out, in, taps, offsets, weights, bias);
    } else if (count >= VECTOR_LENGTH) {
        TYPED(weigh_vectors)(1, count, out, in, taps, offsets, weights, bias);
    } else {
        for (int64_t i = 0; i < count; i++) {
            Real sum = bias;
            for (int64_t tap = 0; tap < taps; tap++) sum += weights[tap] * in[offsets[tap] + i];
            out[i] = sum;
        }
    }
}

static void TYPED(maximum_of_taps)(int64_t count, void *target, const void *source, int64_t taps,
                                   const int64_t offsets[]) {
    Real *restrict out = target;
    for (int64_t i = 0; i < count; i++) out[i] = taps > 0 ? (Real)-INFINITY : LOWEST;
    for (int64_t tap = 0; tap < taps; tap++) {
        const Real *in = (const Real *)source + offsets[tap];
        for (int64_t i = 0; i < count; i++) out[i] = TYPED(larger_or_nan)(out[i], in[i]);
    }
}

static void TYPED(weigh_windows)(int64_t count, void *target, const void *source,
                                 const Window windows[], const void *all_weights, int64_t pitch) {
    Real *out = target;
    const Real *weights = all_weights;
    for (int64_t i = 0; i < count; i++, weights += pitch) {
        const Real *in = (const Real *)source + windows[i].start;
        Real sum = 0;
        for (int64_t tap = 0; tap < windows[i].length; tap++) sum += weights[tap] * in[tap];
        out[i] = sum;
    }
}

static void TYPED(maximum_of_windows)(int64_t count, void *target, const void *source,
                                      const Window windows[]) {
    Real *out = target;
    for (int64_t i = 0; i < count; i++) {
        const Real *in = (const Real *)source + windows[i].start;
        Real largest = windows[i].length > 0 ? in[0] : LOWEST;
        for (int64_t tap = 1; tap < windows[i].length; tap++)
            largest = TYPED(larger_or_nan)(largest, in[tap]);
        out[i] = largest;
    }
}

// Rows are short, so whole vectors beat a call to memcpy. The last one overlaps its neighbour.
ALWAYS_INLINE void TYPED(copy_row)(int64_t count, Real *restrict out, const Real *in,
                                   int64_t step) {
    if (step == 1 && count >= VECTOR_LENGTH) {
        for (int64_t next = 0; next < count; next += VECTOR_LENGTH) {
            int64_t i = smaller(next, count - VECTOR_LENGTH);
            *(Vector *)(out + i) = *(const Vector *)(in + i);
        }
    } else if (step == 2) {
        for (int64_t i = 0; i < count; i++) out[i] = in[2 * i];
    } else {
        for (int64_t i = 0; i < count; i++) out[i] = in[i * step];
    }
}

static void TYPED(sample_plane)(void *target, const void *source, const Sampling *rows,
                                const Sampling *columns) {
    Window down = positions_inside(rows), across = positions_inside(columns);
    int64_t width = columns->count, step = columns->step, row_step = rows->step * columns->size;
    if (down.length < rows->count || across.length < width)
        memset(target, 0, (size_t)(rows->count * width) * sizeof(Real));
    if (down.length == 0 || across.length == 0) return;

    Real *out = (Real *)target + down.start * width + across.start;
    const Real *in = (const Real *)source +
                     (rows->first + down.start * rows->step) * columns->size +
                     (columns->first + across.start * step);
    for (int64_t row = 0; row < down.length; row++)
        TYPED(copy_row)(across.length, out + row * width, in + row * row_step, step);
}

static const NetworkLoops TYPED(loops) = {
    .weigh_taps = TYPED(weigh_taps),
    .maximum_of_taps = TYPED(maximum_of_taps),
    .weigh_windows = TYPED(weigh_windows),
    .maximum_of_windows = TYPED(maximum_of_windows),
    .sample_plane = TYPED(sample_plane),
};

#undef Real
#undef LOWEST
#undef TYPED
#undef Vector
#undef VECTOR_LENGTH
