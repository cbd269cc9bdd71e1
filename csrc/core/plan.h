// The iteration plan: the fewest, longest loops that walk several views in step.
#pragma once

#include "core/view.h"

enum { MAX_VIEWS = 40 };

// Axis 0 is the innermost. Axes of size 1 are dropped and neighbours that every operand walks
// evenly are merged, but there is always at least one axis.
struct Plan {
    int rank, operand_count;
    int64_t sizes[MAX_RANK];
    int64_t strides[MAX_VIEWS][MAX_RANK]; // by operand, in elements
};

static inline int64_t plan_positions(const Plan *plan) {
    int64_t count = 1;
    for (int axis = 0; axis < plan->rank; axis++) count *= plan->sizes[axis];
    return count;
}

// Every view must broadcast to `shape`. The axes follow the memory order of views[leader].
void plan_iteration(Plan *plan, const Shape *shape, const View views[], int count, int leader);
