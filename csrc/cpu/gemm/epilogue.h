// Runs an epilogue over part of a result. As many of its first steps as make a Finish take one
// pass, or none where a kernel applies it. The rest use the loops of elementwise ops.
#pragma once

#include "core/primitives/epilogue.h"
#include "kernels/gemm/finish.h"

typedef struct {
    const float *result, *residual; // their first elements; the two are laid out alike
    Finish finish;
    bool has_finish;
    const EpilogueStep *rest, *end;
} BoundEpilogue;

BoundEpilogue bind_epilogue(const Epilogue *epilogue, const View *residual, const View *result);

// For the part of the result that starts at `first`.
static inline Finish finish_at(const BoundEpilogue *bound, const float *first) {
    Finish finish = bound->finish;
    if (finish.residual) finish.residual += first - bound->result;
    return finish;
}

// Rows of a result.
typedef struct {
    float *first;
    int64_t rows, columns, stride;
} ResultPart;

void run_finish(const BoundEpilogue *bound, ResultPart part);
void run_later_steps(const BoundEpilogue *bound, ResultPart part);

// For values whose kernel has applied finish_at to them.
static inline void apply_later_steps(const BoundEpilogue *bound, float *first, int64_t rows,
                                     int64_t columns, int64_t stride) {
    if (bound->rest != bound->end)
        run_later_steps(bound, (ResultPart){first, rows, columns, stride});
}

static inline void apply_epilogue(const BoundEpilogue *bound, float *first, int64_t rows,
                                  int64_t columns, int64_t stride) {
    if (bound->has_finish) run_finish(bound, (ResultPart){first, rows, columns, stride});
    apply_later_steps(bound, first, rows, columns, stride);
}
