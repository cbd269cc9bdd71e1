// The loops that find where the max or the min lies, for one element type. Define these first:
//
//     SEARCH         the loops' prefix          Item           the type read
//     LOAD(item)     an Item's value            BEATS(a, b)    false if either is NaN
//     WORST          the Item that beats none

#define BETTER(best, item) (BEATS(item, best) ? (item) : (best))
#define SEARCH_SHORT PASTE(SEARCH, _short)
#define SEARCH_LONG PASTE(SEARCH, _long)

ALWAYS_INLINE int64_t SEARCH_SHORT(const Item *row, int64_t length, Item *extreme) {
    Item best = WORST;
    int64_t first = 0;
    for (int64_t i = 0; i < length; i++) {
        first = larger(first, i & -(int64_t)BEATS(LOAD(row[i]), best));
        best = BETTER(best, LOAD(row[i]));
    }
    *extreme = best;
    return first;
}

// Carrying positions through the pass would halve its speed. So it finds the extreme of each lane,
// and only the lanes that hold the best of those are read again.
ALWAYS_INLINE int64_t SEARCH_LONG(const Item *row, int64_t length, Item *extreme) {
    // Seeing an element twice does no harm, so the last group overlaps the one before it.
    int64_t last = length - REDUCE_LANES;
    Item lanes[REDUCE_LANES], halves[REDUCE_LANES / 2];
    FOR_LANES(REDUCE_LANES) lanes[lane] = BETTER((Item)WORST, LOAD(row[last + lane]));
    for (int64_t at = 0; at < last; at += REDUCE_LANES)
        FOR_LANES(REDUCE_LANES) lanes[lane] = BETTER(lanes[lane], LOAD(row[at + lane]));
    FOLD_LANES(halves, lanes, BETTER);
    Item best = *extreme = halves[0];
    if (best == WORST) return 0;

    uint32_t holders = 0;
    FOR_LANES(REDUCE_LANES) holders |= LANE_BITS[lane] & -(uint32_t)(lanes[lane] == best);
    int64_t first = length;
    for (; holders; holders &= holders - 1) {
        int64_t lane = __builtin_ctz(holders), at = lane, end = smaller(first, last + lane);
        while (at < end && LOAD(row[at]) != best) at += REDUCE_LANES;
        first = smaller(at, end);
    }
    return first;
}

static void PASTE(SEARCH, _rows)(Rows rows, void *extremes, int32_t positions[]) {
    for (int64_t row = 0; row < rows.count; row++) {
        const Item *items = (const Item *)rows.first + row * rows.stride;
        Item *extreme = (Item *)extremes + row;
        positions[row] =
            (int32_t)(rows.length < REDUCE_LANES ? SEARCH_SHORT(items, rows.length, extreme)
                                                 : SEARCH_LONG(items, rows.length, extreme));
    }
}

static void PASTE(SEARCH, _columns)(Rows rows, void *extremes, int32_t positions[]) {
    Item *best = extremes;
    for (int64_t i = 0; i < rows.length; i++) best[i] = WORST, positions[i] = 0;
    for (int32_t row = 0; row < rows.count; row++) {
        const Item *items = (const Item *)rows.first + row * rows.stride;
        VECTORIZE
        for (int64_t i = 0; i < rows.length; i++) {
            Item item = LOAD(items[i]), old = best[i];
            // Rows only go up, so a maximum stands in for a masked store, which is slow.
            int32_t position = row & -(int32_t)BEATS(item, old);
            positions[i] = position > positions[i] ? position : positions[i];
            best[i] = BETTER(old, item);
        }
    }
}

#undef BETTER
#undef SEARCH_SHORT
#undef SEARCH_LONG
#undef SEARCH
#undef BEATS
#undef WORST
