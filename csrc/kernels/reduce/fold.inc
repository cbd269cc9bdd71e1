// The `rows`, `columns` and `scan` loops of one reduction over one element type. Define these
// first:
//
//     FOLD           the loops' prefix          Item, Total    the types read and written
//     LOAD(item)     an Item as a Total         COMBINE(a, b)  of two Totals
//     NEUTRAL        the Total that changes no other
//     CHOOSES        whether COMBINE picks an operand, so that an element may be seen twice
//     SCANS          whether to make the `scan` loop

#define FOLD_ROW PASTE(FOLD, _row)

ALWAYS_INLINE Total FOLD_ROW(const Item *row, int64_t length) {
    Total total = LOAD(row[0]);
    int64_t done = 1;
    if (length >= REDUCE_LANES) {
        Total lanes[REDUCE_LANES];
        FOR_LANES(REDUCE_LANES) lanes[lane] = NEUTRAL;
        for (done = 0; done + REDUCE_LANES <= length; done += REDUCE_LANES)
            FOR_LANES(REDUCE_LANES) lanes[lane] = COMBINE(lanes[lane], LOAD(row[done + lane]));
        if (CHOOSES && done < length) {
            const Item *last = row + length - REDUCE_LANES;
            FOR_LANES(REDUCE_LANES) lanes[lane] = COMBINE(lanes[lane], LOAD(last[lane]));
            done = length;
        }
        FOLD_LANES(lanes, lanes, COMBINE);
        total = lanes[0];
    }
    for (; done < length; done++) total = COMBINE(total, LOAD(row[done]));
    return total;
}

static void PASTE(FOLD, _rows)(Rows rows, void *totals) {
    const Item *first = rows.first;
    for (int64_t row = 0; row < rows.count; row++)
        ((Total *)totals)[row] = FOLD_ROW(first + row * rows.stride, rows.length);
}

static void PASTE(FOLD, _columns)(Rows rows, void *out, bool fresh) {
    const Item *first = rows.first;
    Total *totals = out;
    int64_t row = 0, stride = rows.stride;
    if (fresh) {
        VECTORIZE
        for (int64_t i = 0; i < rows.length; i++) totals[i] = LOAD(first[i]);
        row++;
    }
    // Four rows to a pass, so that the totals are read and written a quarter as often.
    for (; row + 4 <= rows.count; row += 4) {
        const Item *a = first + row * stride, *b = a + stride, *c = b + stride, *d = c + stride;
        VECTORIZE
        for (int64_t i = 0; i < rows.length; i++) {
            Total total = COMBINE(COMBINE(totals[i], LOAD(a[i])), LOAD(b[i]));
            totals[i] = COMBINE(COMBINE(total, LOAD(c[i])), LOAD(d[i]));
        }
    }
    for (; row < rows.count; row++) {
        const Item *items = first + row * stride;
        VECTORIZE
        for (int64_t i = 0; i < rows.length; i++) totals[i] = COMBINE(totals[i], LOAD(items[i]));
    }
}

#if SCANS
static void PASTE(FOLD, _scan)(Rows rows, void *out) {
    const Item *items = rows.first;
    Total *totals = out;
    if (rows.length == 1) {
        Total total = totals[0] = LOAD(items[0]);
        for (int64_t row = 1; row < rows.count; row++)
            totals[row] = total = COMBINE(total, LOAD(items[row * rows.stride]));
        return;
    }
    for (int64_t i = 0; i < rows.length; i++) totals[i] = LOAD(items[i]);
    for (int64_t row = 1; row < rows.count; row++) {
        const Total *above = totals;
        items += rows.stride;
        totals += rows.length;
        VECTORIZE
        for (int64_t i = 0; i < rows.length; i++) totals[i] = COMBINE(above[i], LOAD(items[i]));
    }
}
#endif

#undef FOLD_ROW
#undef FOLD
#undef Total
#undef COMBINE
#undef NEUTRAL
#undef CHOOSES
#undef SCANS
