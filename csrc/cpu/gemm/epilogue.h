// Runs an epilogue over part of a result: as many of its first steps as make a Finish in one pass,
// and the rest with the loops that elementwise ops use.
#pragma once

#include "core/primitives/epilogue.h"
#include "kernels/gemm/finish_loops.h"

typedef struct {
    const Epilogue *chain;          // null if it has no steps
    const float *result, *residual; // their first elements; the two are laid out alike
    Finish finish;
    int finished_steps;
} BoundEpilogue;

BoundEpilogue bind_epilogue(const Epilogue *epilogue, const View *residual, const View *result);

void run_epilogue(const BoundEpilogue *bound, float *first, int64_t rows, int64_t columns,
                  int64_t stride);

static inline void apply_epilogue(const BoundEpilogue *bound, float *first, int64_t rows,
                                  int64_t columns, int64_t stride) {
    if (bound->chain) run_epilogue(bound, first, rows, columns, stride);
}
