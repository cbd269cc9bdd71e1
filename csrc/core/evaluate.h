// Running a program. Each of these finishes it: nothing is appended afterwards.
#pragma once

#include "core/program.h"

// Stores each of `values` in a new view of `shape`. If all the program's full-sized operands lie
// in memory in one order, so do the results, which spares a transposition.
Status program_evaluate(Program *program, const Shape *shape, const Value values[], int count,
                        View results[]);

// Stores `value`, cast as needed, in `target`, as if all operands had been read first.
// On failure the target is unchanged.
Status program_assign(Program *program, const Value *value, const View *target);

// Runs the program as it stands. No store may overlap another view at a different position.
Status program_run(const Program *program, const Shape *shape);
