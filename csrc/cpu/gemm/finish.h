// Runs an epilogue over part of a result, with the loops that elementwise ops use.
#pragma once

#include "core/primitives/epilogue.h"

typedef struct {
    const Epilogue *epilogue;       // null if it has no steps
    const float *result, *residual; // their first elements; the two are laid out alike
} Finish;

static inline Finish finish_for(const Epilogue *epilogue, const View *residual,
                                const View *result) {
    return (Finish){epilogue->count ? epilogue : NULL, (const float *)view_data(result),
                    is_given(residual) ? (const float *)view_data(residual) : NULL};
}

void run_epilogue(const Finish *finish, float *first, int64_t rows, int64_t columns,
                  int64_t stride);

static inline void finish_rows(const Finish *finish, float *first, int64_t rows, int64_t columns,
                               int64_t stride) {
    if (finish->epilogue) run_epilogue(finish, first, rows, columns, stride);
}
