// Where a program goes. Each function that builds one takes one of these first, and gives its
// result, a view that holds its own reference, last:
//
//     Status gather_nd(const Work *work, const View *x, const View *index, View *result);
//
// A zeroed Work runs everything now, into new memory. A function that runs a primitive takes none:
// its job goes through job_run, at once.
#pragma once

#include "functions/fusion.h"

typedef struct {
    Fusion *fusion;     // keeps the programs, in place of running them; or null
    const View *target; // memory that the result is wanted in, if it fits there; or null
} Work;

// Whether work on this view is computed now, so that a shortcut may do it.
static inline bool work_is_eager(const Work *work, const View *view) {
    return !work->fusion && !is_deferred(view);
}

// Whether a result of this kind can be written straight into the work's target.
bool work_fits_target(const Work *work, Device *device, DType dtype, const Shape *shape);
