// What the key in x[key] selects.
#pragma once

#include "python/call/function.h"

#include "core/gather.h"

// Integers, slices, None and Ellipsis give `view`; index tensors and masks then pick from it.
// As in Paddle, an integer takes no part in deciding where the picked axes go.
typedef struct {
    View view;
    int index_count;
    View indices[MAX_RANK];  // on the view's device; a mask is still a bool view here
    int axes[MAX_RANK];      // the first axis of `view` that each picks along
    int user_axes[MAX_RANK]; // the same in the tensor, for error messages
    int first_picked;        // where describe_selection puts the picked axes of `view`
} Selection;

void selection_release(Selection *selection);

#define SCOPED_SELECTION(name)                                                                     \
    Selection name __attribute__((cleanup(selection_release)));                                    \
    (name).view.storage = NULL;                                                                    \
    (name).index_count = 0

Status parse_selection(PyObject *tensor, PyObject *key, Selection *selection);

// For a selection with indices: turns its masks into positions, and brings the picked axes
// together. The gather borrows from the selection.
Status describe_selection(Selection *selection, Gather *gather);

// The same, and then sets the call's result to what it picks.
Status gather_selection(Selection *selection, Call *call);

// Applies a slice's bounds to an axis, clamping them as Python does.
void slice_axis(View *view, int axis, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t step);
