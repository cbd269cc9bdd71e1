// How a plan is spread over a GPU's threads.
//
// Positions are numbered in the plan's order, and each thread takes `lanes` consecutive ones, so
// that it can move them in one wide access. A schedule holds only what changes the kernel's text:
// sizes, strides and constants are arguments.
#pragma once

#include "core/program.h"

enum { VECTOR_BYTES = 16 };

// How one thread reaches its elements of a view.
typedef enum {
    ACCESS_DENSE,   // one aligned vector, whose offset is the position
    ACCESS_ROW,     // one aligned vector, found from the coordinates
    ACCESS_SHARED,  // one element that serves every lane
    ACCESS_STRIDED, // one element for each lane
} Access;

// All bytes, so that it can be hashed and compared as memory.
typedef struct {
    uint8_t rank, lanes;
    bool ragged; // a thread's lanes may span rows, so each has coordinates of its own
    bool wide;   // positions or offsets need 64 bits
    uint8_t access[MAX_VIEWS];
} Schedule;

// Whether a node has one value for all the lanes of a thread, for each node.
void find_uniform_nodes(const Program *program, const Schedule *schedule, bool uniform[]);

void choose_schedule(Schedule *schedule, const Program *program, const Plan *plan);

static inline int64_t plan_positions(const Plan *plan) {
    int64_t count = 1;
    for (int axis = 0; axis < plan->rank; axis++) count *= plan->sizes[axis];
    return count;
}
