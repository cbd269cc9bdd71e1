// How a plan is spread over a GPU's threads.
//
// Positions are numbered in the plan's order, and each thread takes `lanes` consecutive ones, so
// that it can move them in one wide access. A schedule holds only what changes the kernel's text:
// sizes, strides and constants are arguments.
//
// If a view is transposed, that order would use one element of each cache line that it fetches. So
// threads then cover tiles instead, which span axis 0 and the axis along which that view is dense.
#pragma once

#include "core/program.h"

// A tile's threads. One thread's lanes are TILE_COLUMNS apart along axis 0.
enum { TILE_COLUMNS = 8, TILE_ROWS = 32 };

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
    uint8_t tile_axis; // the one that a tile's rows follow, or 0 if there are no tiles
    bool ragged;       // a thread's lanes may span rows, so each has coordinates of its own
    bool wide;         // positions or offsets need 64 bits
    uint8_t access[MAX_VIEWS];
} Schedule;

// Whether a node has one value for all the lanes of a thread, for each node.
void find_uniform_nodes(const Program *program, const Schedule *schedule, bool uniform[]);

void choose_schedule(Schedule *schedule, const Program *program, const Plan *plan,
                     int vector_bytes);

// The tiles along an axis, or its size if there are none.
int64_t count_steps(const Schedule *schedule, const Plan *plan, int axis);
int64_t count_threads(const Schedule *schedule, const Plan *plan);
