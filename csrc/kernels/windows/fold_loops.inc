// The loops of fold_loops.h for the element type Real, LENGTH of which make a Vector.

#define SPLAT(value) TYPED(splat)((Real)(value))
#define SPLAT_INTEGER(value) ((int32_t)(value) + (Integers){0})

// What changes no fold, and what a fold of nothing gives.
#define NEUTRAL(fold) SPLAT((fold) == FOLD_MAXIMUM ? -INFINITY : 0)
#define EMPTY(fold) SPLAT((fold) == FOLD_MAXIMUM ? -LIMIT(MAX) : 0)

ALWAYS_INLINE Vector TYPED(join)(Fold fold, Vector a, Vector b) {
    return fold == FOLD_MAXIMUM ? TYPED(larger)(a, b) : a + b;
}

// What the last pass does to a fold. `doubts` stays zero for as long as all are finite.
typedef struct {
    Vector divisor, factor, doubts;
} TYPED(Ending);

ALWAYS_INLINE Vector TYPED(end)(Fold fold, Vector total, TYPED(Ending) * ending) {
    if (fold == FOLD_MEAN) total = total / ending->divisor * ending->factor;
    if (fold != FOLD_MAXIMUM) ending->doubts += total * 0;
    return total;
}

// A first pass has no `ending`, and a last one no weights for a mean.
ALWAYS_INLINE void TYPED(fold_vector)(int64_t length, Fold fold, int64_t lanes, Real *out,
                                      const Real *in, int64_t pitch, const Vector weights[],
                                      TYPED(Ending) * ending) {
    bool starts_with_tap = fold == FOLD_MAXIMUM && length > 0;
    Vector total = starts_with_tap ? TYPED(load)(in, lanes) : EMPTY(fold);
    for (int64_t tap = starts_with_tap; tap < length; tap++) {
        Vector value = TYPED(load)(in + tap * pitch, lanes);
        if (fold == FOLD_BLEND) value *= weights[tap];
        if (fold == FOLD_MEAN && !ending) value *= weights[0];
        total = TYPED(join)(fold, total, value);
    }
    TYPED(store)(out, ending ? TYPED(end)(fold, total, ending) : total, lanes);
}

ALWAYS_INLINE void TYPED(fold_runs)(int64_t length, Fold fold, int64_t width, Real *out,
                                    const Real *in, int64_t pitch, const Taps *taps, double scale,
                                    TYPED(Ending) * ending) {
    Vector weights[MOST_WEIGHTS] = {SPLAT(scale)};
    if (fold == FOLD_BLEND) {
        length = smaller(length, MOST_WEIGHTS);
        for (int tap = 0; tap < length; tap++) weights[tap] = SPLAT(taps->weights[tap] * scale);
    }
    int64_t i = 0;
    for (; i + LENGTH <= width; i += LENGTH)
        TYPED(fold_vector)(length, fold, LENGTH, out + i, in + i, pitch, weights, ending);
    if (i < width)
        TYPED(fold_vector)(length, fold, width - i, out + i, in + i, pitch, weights, ending);
}

ALWAYS_INLINE void TYPED(down_by)(Fold fold, FoldPass pass, int64_t width, const Taps taps[],
                                  double scale) {
    for (int64_t row = 0; row < pass.count; row++, taps++) {
        Real *out = (Real *)pass.out + row * pass.out_pitch;
        const Real *in = (const Real *)pass.in + taps->start * pass.in_pitch;
        BY_LENGTH(taps->length, TYPED(fold_runs), fold, width, out, in, pass.in_pitch, taps, scale,
                  NULL);
    }
}

static void TYPED(down)(const FoldPass *pass, int64_t width, const Taps taps[], double scale) {
    BY_FOLD(pass->fold, TYPED(down_by), *pass, width, taps, scale);
}

ALWAYS_INLINE bool TYPED(across_pixels_by)(Fold fold, FoldPass pass, int64_t channels,
                                           TapList columns, const Taps rows[], double factor) {
    TYPED(Ending) ending = {.factor = SPLAT(factor)};
    for (int64_t row = 0; row < pass.count; row++) {
        Real *out = (Real *)pass.out + row * pass.out_pitch;
        for (const Taps *taps = columns.taps; taps < columns.taps + columns.count; taps++) {
            const Real *in = (const Real *)pass.in + row * pass.in_pitch + taps->start * channels;
            if (fold == FOLD_MEAN) ending.divisor = SPLAT(taps->divisor) * SPLAT(rows[row].divisor);
            BY_LENGTH(taps->length, TYPED(fold_runs), fold, channels, out, in, channels, taps, 1,
                      &ending);
            out += channels;
        }
    }
    return TYPED(is_zero)(ending.doubts);
}

static bool TYPED(across_pixels)(const FoldPass *pass, int64_t channels, const TapList *columns,
                                 const Taps rows[], double factor) {
    return BY_FOLD(pass->fold, TYPED(across_pixels_by), *pass, channels, *columns, rows, factor);
}

// The taps of one vector of outputs. A mean's divisors are its first weights.
typedef struct {
    int32_t start;
    bool near;
    Integers offsets, lengths;
    Vector weights[MOST_WEIGHTS];
} TYPED(LaneTaps);

static void TYPED(lay_in_lanes)(Fold fold, const TapList *columns) {
    TYPED(LaneTaps) *laid = columns->in_lanes;
    int64_t weight_count =
        fold == FOLD_BLEND ? smaller(columns->longest, MOST_WEIGHTS) : fold == FOLD_MEAN;
    for (int64_t first = 0; first < columns->count; first += LENGTH, laid++) {
        int32_t offsets[LENGTH], lengths[LENGTH];
        Real weights[MOST_WEIGHTS][LENGTH];
        laid->start = (int32_t)columns->taps[first].start;
        for (int lane = 0; lane < LENGTH; lane++) { // spare lanes repeat the last output
            const Taps *taps = &columns->taps[smaller(first + lane, columns->count - 1)];
            offsets[lane] = (int32_t)taps->start - laid->start;
            lengths[lane] = (int32_t)taps->length;
            for (int tap = 0; tap < weight_count; tap++)
                weights[tap][lane] = (Real)taps->weights[tap];
        }
        laid->near = offsets[LENGTH - 1] < 2 * LENGTH;
        memcpy(&laid->offsets, offsets, sizeof offsets);
        memcpy(&laid->lengths, lengths, sizeof lengths);
        for (int tap = 0; tap < weight_count; tap++)
            laid->weights[tap] = TYPED(load)(weights[tap], LENGTH);
    }
}

ALWAYS_INLINE void TYPED(lay_evenly_by)(Fold fold, TapList columns, Spacing spacing) {
    TYPED(LaneTaps) *laid = columns.in_lanes;
    for (int64_t first = 0; first < columns.count; first += LENGTH, laid++) {
        int32_t starts[LENGTH], last = (int32_t)smaller(columns.count - first, LENGTH) - 1;
        Real weights[2][LENGTH];
#pragma GCC unroll 1 // or it is unrolled before it can be vectorised
        for (int32_t lane = 0; lane < LENGTH; lane++) {
            double output = (double)(spacing.first + first) + (lane < last ? lane : last);
            double source = fold == FOLD_BLEND
                                ? (output + spacing.shift) * spacing.step - spacing.shift
                                : (double)((float)output * (float)spacing.step);
            source -= (double)spacing.origin;
            starts[lane] = (int32_t)source;
            double left = 1 - (source - starts[lane]);
            weights[0][lane] = (Real)left;
            weights[1][lane] = (Real)(1 - left);
        }
        laid->start = starts[0];
        laid->near = starts[LENGTH - 1] - starts[0] < 2 * LENGTH;
        memcpy(&laid->offsets, starts, sizeof starts);
        laid->offsets -= starts[0];
        laid->lengths = SPLAT_INTEGER(columns.longest);
        if (fold == FOLD_BLEND) memcpy(laid->weights, weights, sizeof weights);
    }
}

static void TYPED(lay_evenly)(Fold fold, const TapList *columns, const Spacing *spacing) {
    if (fold == FOLD_BLEND)
        TYPED(lay_evenly_by)(FOLD_BLEND, *columns, *spacing);
    else
        TYPED(lay_evenly_by)(FOLD_MAXIMUM, *columns, *spacing);
}

ALWAYS_INLINE Vector TYPED(fold_lanes)(int64_t longest, Fold fold, const Real *row,
                                       const TYPED(LaneTaps) * taps, bool near) {
    Vector total = SPLAT(0);
    for (int64_t tap = 0; tap < longest; tap++) {
        Vector value = TYPED(pick)(row + taps->start + tap, taps->offsets, near);
        Vector beyond = tap == 0 ? EMPTY(fold) : NEUTRAL(fold);
        value = TYPED(where_greater)(taps->lengths, SPLAT_INTEGER(tap), value, beyond);
        if (fold == FOLD_BLEND) value *= taps->weights[tap];
        total = fold == FOLD_MAXIMUM && tap == 0 ? value : TYPED(join)(fold, total, value);
    }
    return total;
}

ALWAYS_INLINE bool TYPED(across_elements_of)(int64_t longest, Fold fold, FoldPass pass,
                                             TapList columns, const Taps rows[], double factor) {
    TYPED(Ending) ending = {.factor = SPLAT(factor)};
    for (int64_t row = 0; row < pass.count; row++) {
        Real *out = (Real *)pass.out + row * pass.out_pitch;
        const Real *in = (const Real *)pass.in + row * pass.in_pitch;
        const TYPED(LaneTaps) *taps = columns.in_lanes;
        Vector row_divisor = SPLAT(fold == FOLD_MEAN ? rows[row].divisor : 1);
        for (int64_t left = columns.count; left > 0; left -= LENGTH, out += LENGTH, taps++) {
            Vector total = taps->near ? TYPED(fold_lanes)(longest, fold, in, taps, true)
                                      : TYPED(fold_lanes)(longest, fold, in, taps, false);
            if (fold == FOLD_MEAN) ending.divisor = taps->weights[0] * row_divisor;
            total = TYPED(end)(fold, total, &ending);
            if (left >= LENGTH)
                TYPED(store)(out, total, LENGTH);
            else
                TYPED(store)(out, total, left);
        }
    }
    return TYPED(is_zero)(ending.doubts);
}

ALWAYS_INLINE bool TYPED(across_elements_by)(Fold fold, const FoldPass *pass,
                                             const TapList *columns, const Taps rows[],
                                             double factor) {
    int64_t longest = larger(columns->longest, 1);
    return BY_LENGTH(longest, TYPED(across_elements_of), fold, *pass, *columns, rows, factor);
}

static bool TYPED(across_elements)(const FoldPass *pass, const TapList *columns, const Taps rows[],
                                   double factor) {
    return BY_FOLD(pass->fold, TYPED(across_elements_by), pass, columns, rows, factor);
}

// `lanes` of each tap are read, but only `last_lanes` of the last.
ALWAYS_INLINE Vector TYPED(fold_line)(Fold fold, Vector total, const Real *in, const Box *box,
                                      int64_t lanes, int64_t last_lanes, Vector scale) {
    for (int64_t left = box->lengths[2] - 1; left > 0; left--, in += box->pitches[2]) {
        Vector value = TYPED(load)(in, lanes);
        total = TYPED(join)(fold, total, fold == FOLD_MEAN ? value * scale : value);
    }
    Vector last = TYPED(load)(in, last_lanes);
    if (fold == FOLD_MEAN) return total + last * scale;
    last = TYPED(where_greater)(SPLAT_INTEGER(last_lanes), TYPED(numbers)(), last, NEUTRAL(fold));
    return TYPED(larger)(total, last);
}

ALWAYS_INLINE void TYPED(fold_strip)(Fold fold, FoldPass pass, Box box, int64_t first,
                                     int64_t lanes, Vector scale) {
    int64_t last_lanes = larger(smaller(box.last_width - first, lanes), 0);
    int64_t lines = box.lengths[2] ? box.lengths[0] * box.lengths[1] : 0;
    Real *out = (Real *)pass.out + first;
    const Real *in = (const Real *)pass.in + first;
    for (int64_t left = pass.count; left > 0; left--, out += pass.out_pitch, in += pass.in_pitch) {
        Vector total = lines ? NEUTRAL(fold) : EMPTY(fold);
        if (lines == 1)
            total = TYPED(fold_line)(fold, total, in, &box, lanes, last_lanes, scale);
        else if (lines)
            for (int64_t layer = 0; layer < box.lengths[0]; layer++)
                for (int64_t row = 0; row < box.lengths[1]; row++) {
                    const Real *line = in + layer * box.pitches[0] + row * box.pitches[1];
                    total = TYPED(fold_line)(fold, total, line, &box, lanes, last_lanes, scale);
                }
        TYPED(store)(out, total, lanes);
    }
}

ALWAYS_INLINE void TYPED(boxes_by)(Fold fold, FoldPass pass, Box box, Vector scale) {
    int64_t i = 0;
    for (; i + LENGTH <= box.width; i += LENGTH)
        TYPED(fold_strip)(fold, pass, box, i, LENGTH, scale);
    if (i < box.width) TYPED(fold_strip)(fold, pass, box, i, box.width - i, scale);
}

static void TYPED(boxes)(const FoldPass *pass, const Box *box, double scale) {
    if (pass->fold == FOLD_MAXIMUM)
        TYPED(boxes_by)(FOLD_MAXIMUM, *pass, *box, SPLAT(scale));
    else
        TYPED(boxes_by)(FOLD_MEAN, *pass, *box, SPLAT(scale));
}

// Neighbours are joined in pairs until one is left, so both arrangements give the same bits.
ALWAYS_INLINE bool TYPED(merge_by)(Fold fold, bool adjacent, int64_t count, Real *out,
                                   Partials partials, TYPED(Ending) ending) {
    const Real *in = partials.first;
    for (int64_t i = 0; i < count; i += LENGTH) {
        int64_t lanes = smaller(count - i, LENGTH);
        Vector parts[PARTIALS];
        UNROLLED
        for (int64_t k = 0; k < PARTIALS; k++) {
            if (!adjacent)
                parts[k] = k < partials.used ? TYPED(load)(in + k * partials.pitch + i, lanes)
                                             : NEUTRAL(fold);
            else if (k * LENGTH < lanes * PARTIALS)
                parts[k] = TYPED(load)(in + i * PARTIALS + k * LENGTH, LENGTH);
            else
                parts[k] = SPLAT(0);
        }
        UNROLLED
        for (int64_t left = PARTIALS / 2; left > 0; left /= 2) {
            UNROLLED
            for (int64_t k = 0; k < left; k++) {
                Vector a = parts[2 * k], b = parts[2 * k + 1];
                parts[k] = adjacent ? TYPED(join)(fold, TYPED(evens)(a, b), TYPED(odds)(a, b))
                                    : TYPED(join)(fold, a, b);
            }
        }
        if (fold == FOLD_MEAN) parts[0] += 0; // as in any sum that starts from 0, there is no -0
        TYPED(store)(out + i, TYPED(end)(fold, parts[0], &ending), lanes);
    }
    return TYPED(is_zero)(ending.doubts);
}

static bool TYPED(merge_partials)(Fold fold, int64_t count, void *out, const Partials *partials,
                                  double divisor, double factor) {
    TYPED(Ending) ending = {SPLAT(divisor), SPLAT(factor)};
    bool adjacent = partials->pitch == 1;
    if (fold == FOLD_MAXIMUM)
        return adjacent ? TYPED(merge_by)(FOLD_MAXIMUM, true, count, out, *partials, ending)
                        : TYPED(merge_by)(FOLD_MAXIMUM, false, count, out, *partials, ending);
    return adjacent ? TYPED(merge_by)(FOLD_MEAN, true, count, out, *partials, ending)
                    : TYPED(merge_by)(FOLD_MEAN, false, count, out, *partials, ending);
}

static void TYPED(mend)(int64_t count, void *target, const void *source, double scale) {
    Real *values = target, inverse = (Real)(1 / scale), largest = LIMIT(MAX) * (Real)scale;
    const Real *scaled = source;
    for (int64_t i = 0; i < count; i++) {
        // Rounded weights can add up to a little over 1, which must not decide on infinity.
        Real value = scaled[i], size = value < 0 ? -value : value;
        if (size > largest && size <= largest * (1 + 4 * LIMIT(EPSILON)))
            value = value < 0 ? -largest : largest;
        values[i] = values[i] * 0 == 0 ? values[i] : value * inverse;
    }
}

ALWAYS_INLINE Vector TYPED(load_spaced)(int64_t spacing, const Real *from, int64_t lanes) {
    if (spacing == 1) return TYPED(load)(from, lanes);
    int64_t reach = 2 * lanes - 1;
    if (spacing == 2)
        return TYPED(evens)(TYPED(load)(from, smaller(reach, LENGTH)),
                            TYPED(load)(from + LENGTH, larger(reach - LENGTH, 0)));
    Real values[LENGTH];
    for (int lane = 0; lane < LENGTH; lane++)
        values[lane] = from[smaller(lane, lanes - 1) * spacing];
    return TYPED(load)(values, LENGTH);
}

// Going backwards leaves the first match, without a branch that the values decide.
ALWAYS_INLINE void TYPED(locate_spaced)(int64_t spacing, int32_t positions[], Search search,
                                        Box box) {
    for (int64_t i = 0; i < search.count; i += LENGTH) {
        int64_t lanes = smaller(search.count - i, LENGTH);
        const Real *in = (const Real *)search.first + i * spacing;
        Vector maxima = TYPED(load)((const Real *)search.maxima + i, lanes);
        Integers corners = (int32_t)(search.position + i * search.advance) +
                           TYPED(numbers)() * (int32_t)search.advance;
        Integers found = SPLAT_INTEGER(-1);
        for (int64_t layer = box.lengths[0] - 1; layer >= 0; layer--)
            for (int64_t row = box.lengths[1] - 1; row >= 0; row--) {
                int64_t start = layer * box.pitches[0] + row * box.pitches[1];
                for (int64_t at = start + box.lengths[2] - 1; at >= start; at--) {
                    Vector values = TYPED(load_spaced)(spacing, in + at * box.width, lanes);
                    Integers matches = (values == maxima) | (values != values);
                    found = TYPED(where_set)(matches, corners + (int32_t)at, found);
                }
            }
        TYPED(store_integers)(positions + i, found, lanes);
    }
}

static void TYPED(locate)(int32_t positions[], const Search *search, const Box *box) {
    int64_t spacing = search->count > 1 ? search->spacing : 1;
    BY_LENGTH(spacing, TYPED(locate_spaced), positions, *search, *box);
}

static const FoldLoops TYPED(loops) = {
    .down = TYPED(down),
    .boxes = TYPED(boxes),
    .across_pixels = TYPED(across_pixels),
    .lay_in_lanes = TYPED(lay_in_lanes),
    .lay_evenly = TYPED(lay_evenly),
    .across_elements = TYPED(across_elements),
    .merge_partials = TYPED(merge_partials),
    .mend = TYPED(mend),
    .locate = TYPED(locate),
};

_Static_assert(sizeof(TYPED(LaneTaps)) <= (size_t)64 * LENGTH, "bytes_in_lanes is too small");

#undef Real
#undef Vector
#undef Integers
#undef LENGTH
#undef LIMIT
#undef TYPED
