// Softmax, or with IS_NORM a layer norm. A team takes a row, and reads it once for each pass.
typedef struct {
    Index rows, width, team;
    Index logarithm;
    Index epsilon, has_weight, has_bias;
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

#define FOR_OWN(i) for (Index i = team.member; i < width; i += team.size)

// The inverse of a power of two near `size`, which is a normal number well short of the largest.
BODY Real scale_for(Real size) {
    Real top = REAL(from_bits)(REAL(to_bits)(INFINITE) - 1) / 4;
    size = REAL(smaller)(REAL(larger)(size, (Real)1e-37f), top);
    return 1 / REAL(from_bits)(REAL(to_bits)(size) & REAL(to_bits)(INFINITE));
}

IN_GROUPS_OF(THREADS)
KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2,
                GLOBAL char *memory3, Call call) {
    SHARED Real boards[4][THREADS];
    const Numbers n = call.numbers;
    Team team = team_of(GROUP_ID, LOCAL_ID, n.team, false);
    Index width = team.number < n.rows ? n.width : 0;
    GLOBAL Real *out = TENSOR(Real, 0) + team.number * width;
    GLOBAL const Real *in = TENSOR(Real, 1) + team.number * width;

    Real largest = -INFINITE;
    FOR_OWN (i) largest = REAL(larger)(IS_NORM ? REAL(abs)(in[i]) : in[i], largest);
    POST(boards[0], largest);
    largest = team_maximum(team, boards[0]);
    Sum sum = sum_of(0);

#if IS_NORM
    // Values are scaled to about 1, so that no square leaves the range.
    Real epsilon = real_from(n.epsilon);
    Real scale = scale_for(REAL(larger)(REAL(sqrt)(REAL(abs)(epsilon)), largest));
    FOR_OWN (i) sum = sum_with(sum, in[i] * scale);
    POST(boards[1], sum_value(sum));
    Real mean = team_sum(team, boards[1]) / (Real)n.width;

    // The mean of the deviations is what rounding took from the mean.
    Sum squares = sum = sum_of(0);
    FOR_OWN (i) {
        Real deviation = in[i] * scale - mean;
        sum = sum_with(sum, deviation);
        squares = sum_with(squares, deviation * deviation);
    }
    boards[2][LOCAL_ID] = sum_value(sum);
    POST(boards[3], sum_value(squares));
    Real drift = team_sum(team, boards[2]) / (Real)n.width;
    Real variance = REAL(relu)(team_sum(team, boards[3]) / (Real)n.width - drift * drift);
    Real margin = epsilon * scale * scale;
    if (epsilon > 0) margin = REAL(larger)(margin, (Real)1e-36f);
    Real factor = 1 / REAL(sqrt)(variance + margin);
    FOR_OWN (i) {
        Real value = (in[i] * scale - mean - drift) * factor;
        if (n.has_weight) value *= TENSOR(Real, 2)[i];
        out[i] = n.has_bias ? value + TENSOR(Real, 3)[i] : value;
    }
#else
    FOR_OWN (i) sum = sum_with(sum, out[i] = REAL(exp)(in[i] - largest));
    POST(boards[1], sum_value(sum));
    Real total = team_sum(team, boards[1]), factor = 1 / total, log_total = REAL(log)(total);
    FOR_OWN (i) out[i] = n.logarithm ? in[i] - largest - log_total : out[i] * factor;
#endif
}
#endif
