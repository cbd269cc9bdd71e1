// A kernel's arguments. The generator declares parameters from this list and the runtime passes
// values from it, so the two cannot disagree.
#pragma once

#include "gpu/runtime.h"
#include "gpu/program/schedule.h"

// `faults` is a runtime's buffer, if the program can fail. Fails beyond `byte_limit` in all.
Status list_arguments(Arguments *arguments, const Program *program, const Plan *plan,
                      const Schedule *schedule, void *faults, size_t byte_limit);
