// Runs an epilogue over part of a result, with the loops that elementwise ops use.
#pragma once

#include "core/primitives/epilogue.h"

typedef struct {
    const Epilogue *chain;          // null if it has no steps
    const float *result, *residual; // their first elements; the two are laid out alike
} BoundEpilogue;

static inline BoundEpilogue bind_epilogue(const Epilogue *epilogue, const View *residual,
                                          const View *result) {
    return (BoundEpilogue){epilogue->count ? epilogue : NULL, (const float *)view_data(result),
                           is_given(residual) ? (const float *)view_data(residual) : NULL};
}

void run_epilogue(const BoundEpilogue *bound, float *first, int64_t rows, int64_t columns,
                  int64_t stride);

static inline void apply_epilogue(const BoundEpilogue *bound, float *first, int64_t rows,
                                  int64_t columns, int64_t stride) {
    if (bound->chain) run_epilogue(bound, first, rows, columns, stride);
}
