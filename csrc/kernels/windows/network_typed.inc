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

// The sum of in[i] - center, or of its square.
ALWAYS_INLINE Real TYPED(sum_about)(int64_t count, const Real *in, Real center, bool squared) {
    enum { VECTORS = SUM_LANES / VECTOR_LENGTH };
    Vector partial[VECTORS] = {0};
    int64_t i = 0;
    for (; i + SUM_LANES <= count; i += SUM_LANES)
        for (int v = 0; v < VECTORS; v++) {
            Vector term = ((const Vector *)(in + i))[v] - center;
            if (squared) term *= term;
            partial[v] += term;
        }
    Real lanes[SUM_LANES];
    memcpy(lanes, partial, sizeof lanes);
    for (int half = SUM_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++) lanes[lane] += lanes[lane + half];
    Real sum = lanes[0];
    for (; i < count; i++) sum += squared ? (in[i] - center) * (in[i] - center) : in[i] - center;
    return sum;
}

// Long rows are added up piece by piece in double precision, so that their error stays small.
ALWAYS_INLINE double TYPED(long_sum_about)(int64_t count, const Real *in, Real center,
                                           bool squared) {
    enum { PIECE = 2048 };
    double sum = 0;
    for (int64_t i = 0; i < count; i += PIECE)
        sum += TYPED(sum_about)(smaller(PIECE, count - i), in + i, center, squared);
    return sum;
}

// May skip a NaN: a softmax meets it again in the sum.
ALWAYS_INLINE Real TYPED(row_maximum)(int64_t count, const Real *in) {
    Real largest = in[0];
    int64_t i = 0;
    if (count >= 4 * (int64_t)SUM_LANES) {
        Real lanes[2 * SUM_LANES];
        memcpy(lanes, in, sizeof lanes);
        for (; i + COUNT_OF(lanes) <= count; i += COUNT_OF(lanes))
            for (int j = 0; j < COUNT_OF(lanes); j++)
                lanes[j] = in[i + j] > lanes[j] ? in[i + j] : lanes[j];
        for (int j = 0; j < COUNT_OF(lanes); j++) largest = lanes[j] > largest ? lanes[j] : largest;
    }
    for (; i < count; i++) largest = in[i] > largest ? in[i] : largest;
    return largest;
}

static void TYPED(subtract_maximum)(int64_t rows, int64_t width, void *target, const void *source) {
    for (int64_t row = 0; row < rows; row++) {
        Real *restrict out = (Real *)target + row * width;
        const Real *in = (const Real *)source + row * width;
        Real largest = TYPED(row_maximum)(width, in);
        for (int64_t i = 0; i < width; i++) out[i] = in[i] - largest;
    }
}

static void TYPED(divide_by_sum)(int64_t rows, int64_t width, void *values) {
    for (Real *row = values; rows > 0; rows--, row += width) {
        Real factor = 1 / TYPED(long_sum_about)(width, row, 0, false);
        for (int64_t i = 0; i < width; i++) row[i] *= factor;
    }
}

static void TYPED(subtract_log_sum)(int64_t rows, int64_t width, void *values,
                                    const void *summands) {
    const Real *terms = summands;
    for (Real *row = values; rows > 0; rows--, row += width, terms += width) {
        Real log_sum = log(TYPED(long_sum_about)(width, terms, 0, false));
        for (int64_t i = 0; i < width; i++) row[i] -= log_sum;
    }
}

static void TYPED(standardize)(int64_t width, void *target, const void *source, const void *weights,
                               const void *biases, double epsilon) {
    Real *restrict out = target;
    const Real *in = source, *weight = weights, *bias = biases;
    // Two passes, because the mean of the squares loses the variance of values far from zero.
    Real mean = TYPED(long_sum_about)(width, in, 0, false) / (double)width;
    double variance = TYPED(long_sum_about)(width, in, mean, true) / (double)width;
    Real factor = 1 / sqrt(variance + epsilon);
    for (int64_t i = 0; i < width; i++) {
        Real value = (in[i] - mean) * factor;
        if (weight) value *= weight[i];
        out[i] = bias ? value + bias[i] : value;
    }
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
    .subtract_maximum = TYPED(subtract_maximum),
    .divide_by_sum = TYPED(divide_by_sum),
    .subtract_log_sum = TYPED(subtract_log_sum),
    .standardize = TYPED(standardize),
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
