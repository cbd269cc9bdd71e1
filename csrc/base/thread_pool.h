// The one way in which work is spread over threads.
#pragma once

#include "base/compiler.h"

enum { MAX_THREADS = 256 };

// Does items [begin, end). It runs without the interpreter's lock, so it must not touch Python
// objects, or take or drop references to storage.
typedef void (*Task)(void *context, int64_t begin, int64_t end);

// Runs `task` over disjoint ranges that cover [0, count), and returns when all are done.
// `item_cost` is roughly the bytes that one item moves, or for arithmetic, 16 per CPU cycle.
// Cheap work, and work that finds the pool taken, runs on the calling thread alone.
void parallel_for(int64_t count, int64_t item_cost, Task task, void *context);

// The same, for a caller that has let go of the interpreter's lock, and whose task may take it.
void parallel_for_unlocked(int64_t count, int64_t item_cost, Task task, void *context);

int thread_count(void);
void set_thread_count(int count);

// Holds the calling thread's work to at most so many threads, or with 0 lets it use all again.
// Gives the limit that it had.
int limit_threads(int most);

// Lets the embedding program run its other threads while this one is busy or blocked.
// parallel_for does this by itself on long work. Sections may nest.
typedef struct {
    void *(*leave)(void);
    void (*resume)(void *token);
} InterpreterLock;
extern InterpreterLock interpreter_lock;

void *begin_long_work(void);
void end_long_work(void *token);
