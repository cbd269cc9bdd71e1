// The two halves of a gather: indices become checked offsets, and offsets become items. The value
// checked is the value used, so indices that change meanwhile cannot lead a read astray.
#pragma once

#include "kernels/block.h"
#include "kernels/dispatch.h"

// offsets[i] = index[i] * stride + earlier[i], where `earlier` may be null and a negative index
// counts from `bound`. Returns false if any index is out of range; such an index counts as 0.
typedef bool (*IndexLoop)(int64_t count, int64_t *offsets, const void *index,
                          const int64_t *earlier, int64_t bound, int64_t stride);

// Copies to each position of `to` the item that lies `offsets` items beyond that of `from`. The
// rows of `to` are dense, and so are those of `offsets`, unless it has one offset per row.
typedef struct {
    int64_t rows, columns;
    Block to, from, offsets;
    bool is_far; // the items are unlikely to be in the core's cache
    // Unless this is 0, the loop does both halves: `offsets` holds int32 or int64 indices for an
    // IndexLoop with a stride of 1, and `from` has a column stride of 0.
    int64_t bound;
} Lookup;

// Returns false if any index is out of range.
typedef bool (*LookupLoop)(const Lookup *lookup);

typedef struct {
    IndexLoop from_int32, from_int64;
    LookupLoop by_size[SIZE_CLASSES];
} GatherLoops;

DECLARE_KERNELS(GatherLoops, gather_loops);
