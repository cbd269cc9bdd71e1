// The memory of one run of a graph. While a thread borrows from an arena, each new tensor takes the
// lowest gap that fits it, and gives that back when its last view goes. So values are placed by
// their lifetimes, whatever the shapes turn out to be, and nothing here needs a lock.
#pragma once

#include "core/view.h"

typedef struct Loan Loan;
typedef struct Region Region;

typedef struct {
    Lender lender;
    Region *regions; // one, except in a run that outgrows it
    Loan *spare_loans;
    size_t next_size;     // of a first region
    size_t touched_bytes; // how far runs have reached
    size_t recent_bytes;  // and the last one
} Arena;

void arena_begin(Arena *arena);

// The same elements as a read-only view whose references only the arena counts. The caller keeps
// them alive.
Status arena_alias(Arena *arena, const View *view, View *alias);

// These need every loan to be back. The first comes after each run; the second frees everything,
// and leaves the arena ready for more.
void arena_settle(Arena *arena);
void arena_empty(Arena *arena);
