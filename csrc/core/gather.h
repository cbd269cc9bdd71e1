// Every form of gather, reduced to one: at each position of the result,
//
//     result = source[position + index_0 * stride_0 + index_1 * stride_1 + ...]
//
// where the source and the indices are views laid out against the result's shape.
#pragma once

#include "core/program.h"

typedef struct {
    View view;  // int32 or int64; broadcasts to the result's shape
    View given; // as the user passed it, for error messages
    int axis;   // of the user's tensor, for error messages
    int64_t bound, stride;
} GatherIndex;

// Its views borrow their storage from the views that it was described with.
typedef struct {
    Shape shape;
    View source; // with the indexed axes taken out; broadcasts to the result's shape
    int index_count;
    GatherIndex indices[MAX_RANK];
} Gather;

// The result is x.shape[:axis] + index.shape + x.shape[axis + 1:].
Status describe_select(Gather *gather, const View *x, const View *index, int axis);

// NumPy's rule for adjacent index tensors: indices[k] picks along axis `first_axis + k`, they
// broadcast together, and their shape takes the place of those axes.
Status describe_select_many(Gather *gather, const View *x, const View indices[], int count,
                            int first_axis);

// The last axis of `index` holds coordinates along the first axes of x.
Status describe_coordinates(Gather *gather, const View *x, const View *index);

// `index` has the rank of x. Along the other axes the two either broadcast, or index is no longer
// than x and gives the result its shape.
Status describe_along_axis(Gather *gather, const View *x, const View *index, int axis,
                           bool broadcast);

// Appends the lookup to a program.
Status program_gather(Program *program, const Gather *gather, Value *result);

// Fails with an INDEX_ERROR that names the first bad index, its position and its bound, if there
// is one. This is slow: it is for after a run has failed, and for empty results.
Status gather_check_indices(const Gather *gather);

// The whole of a gather, into a new contiguous view.
Status gather_evaluate(const Gather *gather, View *result);
