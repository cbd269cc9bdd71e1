// Prints a program as one kernel, which calls the same op bodies as the CPU's loops.
#pragma once

#include "gpu/runtime.h"
#include "gpu/program/schedule.h"

// The caller frees `*source`, which lacks the preamble.
Status generate_kernel(const Program *program, const Schedule *schedule, const Arguments *arguments,
                       char **source);
