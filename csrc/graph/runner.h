// What one thread needs to run an engine: its slots, and an arena for all that they hold.
#pragma once

#include "core/arena.h"
#include "graph/engine.h"

typedef struct {
    int64_t nanoseconds, count;
} StepTime;

typedef struct {
    const View *inputs;
    View *outputs;                     // new and contiguous; the caller releases them in any case
    int threads;                       // at most; 0 for all
    Status (*check_for_signals)(void); // is called now and then in a loop, holding the lock
    StepTime *times;                   // null, or one to add to for each step
    int failed_step;                   // or -1
} Run;

typedef struct Runner Runner;
struct Runner {
    Arena arena;
    View *slots, *inputs, *results;
    Runner *next; // for whoever keeps the idle ones
};

Status runner_create(const Engine *engine, Runner **result);
void runner_destroy(Runner *runner);

// Is called holding the interpreter's lock. On the CPU, it lets go of that until the last step is
// done. On a GPU, whose queue and caches the lock guards, it lets go only to wait.
Status runner_run(Runner *runner, const Engine *engine, Run *run);
