// The loops that find where the max or the min lies, for one element type. Define these first:
//
//     SEARCH         the loops' prefix          Item           the type read
//     LOAD(item)     an Item's value            BEATS(a, b)    false if either is NaN
//     WORST          the Item that beats none

#define BETTER(best, item) (BEATS(item, best) ? (item) : (best))
#define SEARCH_ROW PASTE(SEARCH, _row)
#define SEARCH_FIND PASTE(SEARCH, _find)

ALWAYS_INLINE Item SEARCH_ROW(const Item *row, int64_t length) {
    Item best = WORST;
    if (length < REDUCE_LANES) {
        for (int64_t i = 0; i < length; i++) best = BETTER(best, LOAD(row[i]));
        return best;
    }
    // Seeing an element twice does no harm, so the last group overlaps the one before it.
    const Item *last = row + length - REDUCE_LANES;
    Item lanes[REDUCE_LANES];
    FOR_LANES(REDUCE_LANES) lanes[lane] = BETTER(best, LOAD(last[lane]));
    for (; row < last; row += REDUCE_LANES)
        FOR_LANES(REDUCE_LANES) lanes[lane] = BETTER(lanes[lane], LOAD(row[lane]));
    FOLD_LANES(lanes, BETTER);
    return lanes[0];
}

// A second pass over a row that is still in cache costs less than carrying positions through the
// first. It has no branch to mispredict.
ALWAYS_INLINE int32_t SEARCH_FIND(const Item *row, int32_t length, Item wanted) {
    uint32_t first = UINT32_MAX;
    for (int32_t i = 0; i < length; i++) {
        uint32_t position = (uint32_t)i | -(uint32_t)(LOAD(row[i]) != wanted);
        first = position < first ? position : first;
    }
    return first == UINT32_MAX ? 0 : (int32_t)first;
}

static void PASTE(SEARCH, _rows)(Rows rows, void *extremes, int32_t positions[]) {
    for (int64_t row = 0; row < rows.count; row++) {
        const Item *items = (const Item *)rows.first + row * rows.stride;
        Item best = ((Item *)extremes)[row] = SEARCH_ROW(items, rows.length);
        positions[row] = SEARCH_FIND(items, (int32_t)rows.length, best);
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
#undef SEARCH_ROW
#undef SEARCH_FIND
#undef SEARCH
#undef BEATS
#undef WORST
