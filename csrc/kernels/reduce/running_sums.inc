// Running sums of floats whose error does not grow with their length. float32 is added up in
// float64, and float64 with the rounding error of each addition kept apart and added back.

enum { RUNNING_COLUMNS = 1024 };

// Knuth's two-sum. An error that is not finite belongs to a sum that is not either.
ALWAYS_INLINE double add_with_error(double *sum, double *error, double term) {
    double before = *sum, after = before + term, taken = after - before;
    double lost = *error + ((before - (after - taken)) + (term - taken));
    *sum = after;
    *error = lost;
    return fabs(lost) < INFINITY && lost != 0 ? after + lost : after;
}

ALWAYS_INLINE void add_next(bool is_wide, double *sum, double *error, const void *items,
                            int64_t from, void *totals, int64_t to) {
    if (is_wide)
        ((double *)totals)[to] = add_with_error(sum, error, ((const double *)items)[from]);
    else
        ((float *)totals)[to] = (float)(*sum += ((const float *)items)[from]);
}

ALWAYS_INLINE void running_sum(bool is_wide, Rows rows, void *totals) {
    if (rows.length == 1) {
        double sum = -0.0, error = 0;
        for (int64_t row = 0; row < rows.count; row++)
            add_next(is_wide, &sum, &error, rows.first, row * rows.stride, totals, row);
        return;
    }
    for (int64_t left = 0; left < rows.length; left += RUNNING_COLUMNS) {
        int64_t count = smaller(RUNNING_COLUMNS, rows.length - left);
        double sums[RUNNING_COLUMNS], errors[RUNNING_COLUMNS];
        for (int64_t i = 0; i < count; i++) sums[i] = -0.0, errors[i] = 0;
        for (int64_t row = 0; row < rows.count; row++) {
            VECTORIZE
            for (int64_t i = 0; i < count; i++)
                add_next(is_wide, &sums[i], &errors[i], rows.first, row * rows.stride + left + i,
                         totals, row * rows.length + left + i);
        }
    }
}

static inline Rows rows_of_parts(Rows complexes) {
    return (Rows){complexes.first, complexes.count, 2 * complexes.length, 2 * complexes.stride};
}

static void running_sum_Float32(Rows rows, void *totals) { running_sum(false, rows, totals); }
static void running_sum_Float64(Rows rows, void *totals) { running_sum(true, rows, totals); }
static void running_sum_Complex64(Rows rows, void *totals) {
    running_sum_Float32(rows_of_parts(rows), totals);
}
static void running_sum_Complex128(Rows rows, void *totals) {
    running_sum_Float64(rows_of_parts(rows), totals);
}
