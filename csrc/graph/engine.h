// A graph as a list of steps over numbered slots. An engine owns the weights, and never changes
// once it is built, so any number of threads can run it: see graph/runner.h.
#pragma once

#include "graph/step.h"

enum { NO_SLOT = -1 };

typedef struct {
    int slot;     // or NO_SLOT for a constant, and for an input that is left out
    bool is_last; // no later step reads the slot
    View constant;
} StepInput;

typedef struct {
    const StepKind *kind;
    StepInput *inputs;
    int *result_slots; // NO_SLOT for one that nothing reads
    int input_count, result_count;
    int target; // the step that it may jump to
    bool is_weight_packed;
    Options options;
} Step;

// A run starts with its inputs in the first slots, and ends with its outputs there.
typedef struct {
    Step *steps;
    int step_count, slot_count, input_count, output_count;
    int widest;  // the most inputs or results of a step
    Device *gpu; // the one that its steps use, or null
} Engine;

// Null if there is none of that name.
const StepKind *find_step_kind(const char *name);

// Checks a step that has been filled in, and packs its weights.
Status engine_admit(Engine *engine, Step *step);

// Frees the steps with all that they hold, but for their functions.
void engine_release(Engine *engine);
