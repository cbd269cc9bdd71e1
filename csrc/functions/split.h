// Taking a tensor apart along an axis.
#pragma once

#include "core/view.h"

// The pieces of x, which are made one at a time since there may be very many.
typedef struct {
    const View *x;
    int axis;
    int64_t count;
    const int64_t *sizes; // of each piece; or null if they are all alike
    int64_t size;         // of those, or of the one whose entry in `sizes` is -1
    bool drops_axis, copies;
    int64_t made, start;
} Pieces;

// Copies of `count` equal sections.
Status split_evenly(Pieces *pieces, const View *x, int axis, int64_t count);

// Copies of sections with these sizes, one of which may be -1.
Status split_into_sizes(Pieces *pieces, const View *x, int axis, const int64_t sizes[],
                        int64_t count);

// x at each position of the axis, as views or as copies.
Status split_positions(Pieces *pieces, const View *x, int axis, bool copies);

// To be called `count` times.
Status next_piece(Pieces *pieces, View *piece);
