#include "kernels/movement/gather_loops.h"

enum {
    ITEMS_AHEAD = 64,
    ROWS_AHEAD = 8,
    ROW_BYTES_AHEAD = 256,
    GROUP = 8,
    FEW_COLUMNS = 7,
    BAND_ROWS = 128, // of so few columns, stay in the first-level cache
    LONG_ROW_BYTES = 2048,
};

// Longer rows are left to memcpy. So are all of them where a loop of 32-byte moves is not known to
// beat it.
#if defined(__AVX2__) && !defined(__AVX512F__)
enum { MOST_FETCHED_ROW_BYTES = 8 << 10 };
#else
enum { MOST_FETCHED_ROW_BYTES = 0 };
#endif

ALWAYS_INLINE int64_t load_index(int64_t size, const void *index, int64_t i) {
    return size == 4 ? ((const int32_t *)index)[i] : ((const int64_t *)index)[i];
}

ALWAYS_INLINE bool resolve(int64_t size, int64_t count, int64_t *offsets, const void *index,
                           const int64_t *earlier, int64_t bound, int64_t stride) {
    // The usual indices need no repair, and sign bits alone tell: AVX2 compares int64 slowly.
    int64_t signs = 0, zero = 0;
    // Another thread may change an index, so the value checked must be the value kept. Without a
    // zero that it cannot see through, gcc reads memory once for each.
    __asm__("" : "+r"(zero)); // NOLINT(portability-no-assembler)
    VECTORIZE
    for (int64_t i = 0; i < count; i++) {
        int64_t position = load_index(size, index, i) ^ zero;
        signs |= position | (bound - 1 - position);
        offsets[i] = position;
    }
    int64_t outside = 0;
    for (int64_t i = 0; signs < 0 && i < count; i++) {
        int64_t position = offsets[i] + (offsets[i] < 0 ? bound : 0);
        int64_t is_outside = (uint64_t)position >= (uint64_t)bound;
        outside |= is_outside;
        offsets[i] = is_outside ? 0 : position;
    }

    if (stride > 1 && (bound | stride) <= INT32_MAX && bound * stride <= UINT32_MAX) {
        // The upper halves stay zero, and 32-bit products are much the quicker.
        typedef uint32_t Half __attribute__((may_alias));
        for (int64_t i = 0; i < 2 * count; i++) ((Half *)offsets)[i] *= (uint32_t)stride;
    } else if (stride != 1) {
        for (int64_t i = 0; i < count; i++) offsets[i] *= stride;
    }
    if (earlier) {
        VECTORIZE
        for (int64_t i = 0; i < count; i++) offsets[i] += earlier[i];
    }
    return !outside;
}

static bool from_int32(int64_t count, int64_t *offsets, const void *index, const int64_t *earlier,
                       int64_t bound, int64_t stride) {
    return resolve(4, count, offsets, index, earlier, bound, stride);
}

static bool from_int64(int64_t count, int64_t *offsets, const void *index, const int64_t *earlier,
                       int64_t bound, int64_t stride) {
    return resolve(8, count, offsets, index, earlier, bound, stride);
}

// What a lookup's `offsets` hold. As a constant, it picks a version of the loop.
typedef enum { CHECKED_OFFSETS, INT32_INDICES, INT64_INDICES } OffsetKind;

// One row of a lookup.
typedef struct {
    int64_t size;
    OffsetKind kind;
    char *to;
    const char *from, *offsets;
    int64_t from_step;
    uint64_t bound;
    bool is_valid;
} Line;

// Volatile, so that an index is read once.
ALWAYS_INLINE uint64_t offset_at(const Line *line, int64_t i) {
    return line->kind == INT32_INDICES ? ((const volatile int32_t *)line->offsets)[i]
                                       : ((const volatile int64_t *)line->offsets)[i];
}

ALWAYS_INLINE void look_up_item(Line *line, int64_t i) {
    uint64_t offset = offset_at(line, i);
    if (line->kind != CHECKED_OFFSETS && UNLIKELY(offset >= line->bound)) {
        offset += line->bound;
        if (offset >= line->bound) offset = 0, line->is_valid = false;
    }
    memcpy(line->to + i * line->size,
           line->from + i * line->from_step + (int64_t)offset * line->size, line->size);
}

ALWAYS_INLINE void look_up_line(Line *line, int64_t count, bool is_far) {
    int64_t i = 0;
    if (is_far) {
#pragma GCC unroll 4
        for (int64_t ahead = ITEMS_AHEAD; ahead < count; ahead++, i++) {
            // An unchecked index may lead anywhere, where pointer arithmetic must not go.
            uintptr_t coming = (uintptr_t)(line->from + ahead * line->from_step) +
                               offset_at(line, ahead) * line->size;
            __builtin_prefetch((const void *)coming); // NOLINT(performance-no-int-to-ptr)
            look_up_item(line, i);
        }
    }
#pragma GCC unroll 8
    for (; i < count; i++) look_up_item(line, i);
}

// Reads in random order hide from the CPU's prefetcher that the rows come one after another, so
// this fetches the next row, a little with each group of items.
ALWAYS_INLINE void look_up_before_next_row(Line *line, int64_t count, int64_t row_stride) {
    int64_t i = 0, step = row_stride * GROUP / count + 1;
    for (const char *next = line->from + row_stride; i + GROUP <= count; i += GROUP, next += step) {
        __builtin_prefetch(next, 0, 2);
#pragma GCC unroll 8
        for (int k = 0; k < GROUP; k++) look_up_item(line, i + k);
    }
    for (; i < count; i++) look_up_item(line, i);
}

// For rows too short to loop over: a band of them at a time, down one column after another.
ALWAYS_INLINE void look_up_columns(Line *line, Lookup lookup) {
    for (int64_t first = 0; first < lookup.rows; first += BAND_ROWS)
        for (int64_t column = 0; column < lookup.columns; column++) {
            line->to = block_from(lookup.to, first, column).data;
            line->from = block_from(lookup.from, first, column).data;
            line->offsets = block_from(lookup.offsets, first, column).data;
            int64_t rows = smaller(BAND_ROWS, lookup.rows - first);
#pragma GCC unroll 4
            for (int64_t row = 0; row < rows; row++) {
                look_up_item(line, 0);
                line->to += lookup.to.row_stride;
                line->from += lookup.from.row_stride;
                line->offsets += lookup.offsets.row_stride;
            }
        }
}

ALWAYS_INLINE bool look_up_items(int64_t size, OffsetKind kind, int64_t from_step, Lookup lookup) {
    int64_t row_stride = lookup.from.row_stride;
    bool reads_most_of_row = from_step == 0 && row_stride >= LONG_ROW_BYTES &&
                             row_stride * GROUP <= 2 * CACHE_LINE * lookup.columns;
    Line line = {size, kind, .from_step = from_step, .bound = lookup.bound, .is_valid = true};
    if (lookup.columns <= FEW_COLUMNS) {
        look_up_columns(&line, lookup);
        return line.is_valid;
    }
    for (int64_t row = 0; row < lookup.rows; row++) {
        line.to = lookup.to.data + row * lookup.to.row_stride;
        line.from = lookup.from.data + row * row_stride;
        line.offsets = lookup.offsets.data + row * lookup.offsets.row_stride;
        if (reads_most_of_row)
            look_up_before_next_row(&line, lookup.columns, row_stride);
        else
            look_up_line(&line, lookup.columns, lookup.is_far);
    }
    return line.is_valid;
}

ALWAYS_INLINE const char *find_row(int64_t size, const Lookup *lookup, int64_t row) {
    int64_t offset = *(const int64_t *)(lookup->offsets.data + row * lookup->offsets.row_stride);
    return lookup->from.data + row * lookup->from.row_stride + offset * size;
}

ALWAYS_INLINE void look_up_strided_rows(int64_t size, Lookup lookup) {
    for (int64_t row = 0; row < lookup.rows; row++) {
        char *line = lookup.to.data + row * lookup.to.row_stride;
        const char *source = find_row(size, &lookup, row);
        for (int64_t i = 0; i < lookup.columns; i++)
            memcpy(line + i * size, source + i * lookup.from.column_stride, size);
    }
}

// `piece` is that of copy_both_ends, or 0 for rows of any length.
ALWAYS_INLINE void copy_found_rows(size_t piece, int64_t size, Lookup lookup) {
    size_t bytes = (size_t)(lookup.columns * size);
    // The start of a row is enough: the CPU's own prefetcher follows on from there.
    size_t bytes_ahead = piece ? 1 : (size_t)smaller((int64_t)bytes, ROW_BYTES_AHEAD);
    int64_t rows_to_fetch = lookup.is_far ? lookup.rows - ROWS_AHEAD : 0;
    for (int64_t row = 0; row < lookup.rows; row++) {
        if (row < rows_to_fetch) {
            const char *coming = find_row(size, &lookup, row + ROWS_AHEAD);
            for (size_t byte = 0; byte < bytes_ahead; byte += CACHE_LINE)
                __builtin_prefetch(coming + byte);
            if (piece) __builtin_prefetch(coming + bytes - 1);
        }
        char *line = lookup.to.data + row * lookup.to.row_stride;
        if (piece)
            copy_both_ends(line, find_row(size, &lookup, row), bytes, piece);
        else
            copy_row(line, find_row(size, &lookup, row), bytes);
    }
}

// memcpy starts slowly on each row that it has to fetch, so this fetches the next as it goes.
static void copy_rows_before_next(int64_t size, Lookup lookup) {
    int64_t bytes = lookup.columns * size;
    const char *next = find_row(size, &lookup, 0);
    for (int64_t row = 0; row < lookup.rows; row++) {
        char *line = lookup.to.data + row * lookup.to.row_stride;
        const char *source = next;
        next = find_row(size, &lookup, smaller(row + 1, lookup.rows - 1));
        for (int64_t done = 0; done + 64 < bytes; done += 64) {
            __builtin_prefetch(next + done);
            copy_both_ends(line + done, source + done, 64, 32);
        }
        copy_both_ends(line + bytes - 64, source + bytes - 64, 64, 32);
    }
}

// On short rows, choosing the moves takes longer than making them, so it is done once.
static void look_up_dense_rows(int64_t size, const Lookup *lookup) {
    int64_t bytes = lookup->columns * size;
    if (lookup->is_far && bytes > LONG_ROW_BYTES && bytes <= MOST_FETCHED_ROW_BYTES)
        copy_rows_before_next(size, *lookup);
    else if (bytes > 64 || bytes < 4)
        copy_found_rows(0, size, *lookup);
    else if (bytes > 32)
        copy_found_rows(32, size, *lookup);
    else if (bytes > 16)
        copy_found_rows(16, size, *lookup);
    else if (bytes > 8)
        copy_found_rows(8, size, *lookup);
    else
        copy_found_rows(4, size, *lookup);
}

ALWAYS_INLINE bool look_up(int64_t size, Lookup lookup) {
    if (lookup.bound)
        return lookup.offsets.column_stride == 4 ? look_up_items(size, INT32_INDICES, 0, lookup)
                                                 : look_up_items(size, INT64_INDICES, 0, lookup);
    if (lookup.offsets.column_stride == 0) {
        if (lookup.from.column_stride == size)
            look_up_dense_rows(size, &lookup);
        else
            look_up_strided_rows(size, lookup);
        return true;
    }
    if (lookup.from.column_stride == 0) return look_up_items(size, CHECKED_OFFSETS, 0, lookup);
    return look_up_items(size, CHECKED_OFFSETS, lookup.from.column_stride, lookup);
}

#define DEFINE_LOOKUP(size)                                                                        \
    static bool look_up_##size(const Lookup *lookup) { return look_up(size, *lookup); }
FOR_EACH_ITEM_SIZE(DEFINE_LOOKUP)

const GatherLoops THIS_SET(gather_loops) = {
    from_int32, from_int64, {look_up_1, look_up_2, look_up_4, look_up_8, look_up_16}};
