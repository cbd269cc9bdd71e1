#pragma once

#include "core/program.h"

// Runs a short program that cannot fail, over a few positions. For any other it gives false, having
// done nothing.
bool run_if_small(const Program *program, const Plan *plan);
