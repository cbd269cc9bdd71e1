// Pooling. A team takes one output, and shares out the rows of its window or the columns of those.
typedef struct {
    Index size, count, taps, stride, before; // as in PoolAxis
} Slide;

typedef struct {
    Voxel sizes, strides; // of the result, and of the input
    Slide z, y, x;
    Index outputs, team, channels_last;
    Index is_maximum, has_positions, counts_padding, factor;
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

typedef struct {
    Index start, length;
    Real divisor;
} Window;

// Paddle counts as much padding after the axis as there is before it.
BODY Window window_at(Slide slide, Index output, bool counts_padding) {
    Index first = output * slide.stride - slide.before, end = first + slide.taps;
    if (slide.taps == 0) {
        first = output * slide.size / slide.count;
        end = ((output + 1) * slide.size - 1) / slide.count + 1;
    }
    Index start = clamped(first, slide.size), counted = counts_padding ? slide.before : 0;
    Index divisor = least(end, slide.size + counted) + least(-first, counted);
    Window window = {start, clamped(end, slide.size) - start, (Real)divisor};
    return window;
}

// A NaN beats a number, and of two that are alike the earlier wins. Position -1 is no value.
BODY bool beats(Real value, Index at, Real best, Index best_at) {
    if (at < 0 || best_at < 0) return at >= 0;
    if (best != best) return value != value && at < best_at;
    return value != value || value > best || (value == best && at < best_at);
}

IN_GROUPS_OF(THREADS)
KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2, Call call) {
    SHARED Real values[THREADS];
    SHARED Index positions[THREADS];
    const Numbers n = call.numbers;
    Team team = team_of(GROUP_ID, LOCAL_ID, n.team, n.channels_last);
    Voxel at = voxel_at(least(team.number, n.outputs - 1), n.sizes, n.channels_last);
    Window z = window_at(n.z, at.z, n.counts_padding), y = window_at(n.y, at.y, n.counts_padding);
    Window x = window_at(n.x, at.x, n.counts_padding);
    GLOBAL const Real *in =
        TENSOR(Real, 1) + at.image * n.strides.image + at.channel * n.strides.channel;

    int across = 1;
    while (across < team.size && across < x.length) across *= 2;
    // Terms are scaled down by a power of two, so that no sum overflows on the way to a mean.
    Real area = (Real)(z.length * y.length * x.length + 1);
    Real growth = 2 * REAL(from_bits)(REAL(to_bits)(area) & REAL(to_bits)(INFINITE));
    Real shrinkage = 1 / growth, best = REAL(from_bits)(REAL(to_bits)(-INFINITE) - 1);
    Sum sum = sum_of(0);
    Index best_at = -1;
    for (Index layer = z.start; layer < z.start + z.length; layer++)
        for (Index row = team.member / across; row < y.length; row += team.size / across)
            for (Index column = team.member % across; column < x.length; column += across) {
                Index position = (layer * n.y.size + y.start + row) * n.x.size + x.start + column;
                Real value = in[position * (n.channels_last ? n.sizes.channel : 1)];
                if (!n.is_maximum)
                    sum = sum_with(sum, value * shrinkage);
                else if (best_at < 0 || (best == best && !(value <= best)))
                    best = value, best_at = position;
            }
    positions[LOCAL_ID] = best_at;
    POST(values, n.is_maximum ? best : sum_value(sum));
    if (team.member > 0 || team.number >= n.outputs) return;

    if (n.is_maximum) {
        for (int i = 1, other = team.first + team.step; i < team.size; i++, other += team.step)
            if (beats(values[other], positions[other], best, best_at))
                best = values[other], best_at = positions[other];
    } else {
        best = team_sum(team, values) / (z.divisor * y.divisor * x.divisor) * growth *
               real_from(n.factor);
    }
    TENSOR(Real, 0)[team.number] = best;
    if (n.has_positions) TENSOR(Int32, 2)[team.number] = (Int32)best_at;
}
#endif
