#include "core/primitives/nonzero.h"

#include "cpu/primitives/routines.h"

#include <string.h>

enum { WORD = sizeof(uint64_t) };

// Writes the flat positions of the first `count` true bytes. Each position is written whether or
// not it counts, which spares a branch that a dense mask would mispredict.
static void list_true(const uint8_t *mask, int64_t length, int64_t positions[], int64_t count) {
    int64_t found = 0, at = 0;
    for (; at + WORD <= length && found + WORD <= count; at += WORD) {
        uint64_t word;
        memcpy(&word, mask + at, WORD);
        if (word == 0) continue;
        for (int i = 0; i < WORD; i++) {
            positions[found] = at + i;
            found += mask[at + i] != 0;
        }
    }
    for (; at < length && found < count; at++)
        if (mask[at]) positions[found++] = at;
    // Another thread may have cleared some of the mask since it was counted.
    while (found < count) positions[found++] = 0;
}

// In place, and so from the last to the first.
static void unravel(int64_t positions[], int64_t count, const Shape *shape) {
    for (int64_t i = count - 1; i >= 0; i--) {
        int64_t flat = positions[i], *coordinates = positions + i * shape->rank;
        for (int axis = shape->rank - 1; axis > 0; axis--) {
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no rank passes MAX_RANK
            coordinates[axis] = flat % shape->sizes[axis];
            flat /= shape->sizes[axis];
        }
        coordinates[0] = flat;
    }
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    const View *mask = job->inputs;
    int64_t *positions = (int64_t *)view_data(results), count = results->shape.sizes[0];
    list_true((const uint8_t *)view_data(mask), view_count(mask), positions, count);
    if (mask->shape.rank > 1) unravel(positions, count, &mask->shape);
    return OK;
}

const Routine nonzero_routine = {&nonzero_primitive, .execute = execute};
