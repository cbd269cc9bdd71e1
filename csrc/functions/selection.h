// x[key] and x[key] = value.
#pragma once

#include "core/gather.h"
#include "functions/work.h"

// Every axis may be indexed, and as many added again, besides an Ellipsis.
enum { MAX_KEY_ITEMS = 2 * MAX_RANK + 1 };

typedef struct {
    enum { KEY_INTEGER, KEY_SLICE, KEY_NEW_AXIS, KEY_ELLIPSIS, KEY_INDEX } kind;
    int64_t start, stop, step; // an integer is in `start`
} KeyItem;

// x and a key. The caller sets `view` and the items; a selection is then used once, and used up.
//
// Integers, slices, None and Ellipsis narrow `view`; index tensors and masks then pick from it.
// As in Paddle, an integer takes no part in deciding where the picked axes go.
typedef struct {
    View view;
    int item_count, index_count;
    KeyItem items[MAX_KEY_ITEMS];
    View indices[MAX_RANK];  // one for each KEY_INDEX, on the view's device
    int axes[MAX_RANK];      // the first axis of the narrowed view that each picks along
    int user_axes[MAX_RANK]; // the same in x, for error messages
} Selection;

static inline void selection_release(Selection *selection) {
    view_release(&selection->view);
    while (selection->index_count) view_release(&selection->indices[--selection->index_count]);
}

#define SCOPED_SELECTION(name)                                                                     \
    Selection name __attribute__((cleanup(selection_release)));                                    \
    (name).view.storage = NULL;                                                                    \
    (name).item_count = (name).index_count = 0

// Keeps the tensor of the next KEY_INDEX, whose reference it takes over. A mask is bool; any other
// dtype is taken as integers.
Status selection_add_index(Selection *selection, View *index);

// Leaves x[key] in the selection's view: a view of x if the key has no index tensor, and otherwise
// a copy.
Status get_selection(const Work *work, Selection *selection);

// The elements of x where the mask holds, in one dimension. The two broadcast together.
Status masked_select(const Work *work, const View *x, const View *mask, View *result);

// What is left of an assignment through index tensors, which no program can do: the value goes to
// the positions of the selection's view that `gather` would read. Its indices pick along adjacent
// axes, from `first_axis` on. With no indices, nothing is left.
typedef struct {
    Gather gather;
    int first_axis;
} Scatter;

// May convert `value`, which holds its own reference.
Status set_selection(Selection *selection, View *value, Scatter *rest);
