// The forms of gather. Inside fuse an index may be deferred if can_stay_deferred allows it, except
// where it says otherwise below.
#pragma once

#include "core/gather.h"
#include "cpu/program/shortcut.h"
#include "functions/work.h"

// What gather and index_select both give for small x and a 1-d index, if that can be done at once.
static inline bool try_select_shortcut(const Work *work, const View *x, const View *index,
                                       int64_t axis, View *result) {
    int rank = x->shape.rank;
    return work_is_eager(work, x) && work_is_eager(work, index) && axis >= -rank && axis < rank &&
           shortcut_select(x, index, (int)(axis < 0 ? axis + rank : axis), result);
}

Status run_gather(const Work *work, const Gather *gather, View *result);

// x.shape[:axis] + index.shape + x.shape[axis + 1:], for an index of any shape.
Status select_slices(const Work *work, const View *x, const View *index, int64_t axis,
                     View *result);

// These take an index of shape [], [N] or [N, 1], and only the second may be deferred. A 0-d index
// drops the axis in gather, and keeps it in index_select.
Status gather_slices(const Work *work, const View *x, const View *index, int64_t axis,
                     View *result);
Status index_select(const Work *work, const View *x, const View *index, int64_t axis, View *result);

// The index is not deferred.
Status gather_nd(const Work *work, const View *x, const View *index, View *result);

// Without `broadcast` this is PyTorch's gather: see describe_along_axis.
Status take_along_axis(const Work *work, const View *x, const View *index, int64_t axis,
                       bool broadcast, View *result);

Status index_sample(const Work *work, const View *x, const View *index, View *result);

// What becomes of an index that is out of range. Only with TAKE_RAISE may it be deferred.
typedef enum { TAKE_RAISE, TAKE_WRAP, TAKE_CLIP } TakeMode;

// May flatten x, which holds its own reference.
Status take(const Work *work, View *x, const View *index, TakeMode mode, View *result);

// The row that `padding` names comes as zeros, unless that is null.
Status embedding(const Work *work, const View *ids, const View *weight, const int64_t *padding,
                 View *result);
