#include "core/primitives/nonzero.h"

static Status describe(const Job *job, View results[], int *count) {
    const View *mask = job->inputs;
    if (mask->dtype != DTYPE_BOOL || !view_is_contiguous(mask))
        return fail(VALUE_ERROR, "the mask is not laid out to be searched");
    Shape shape = {2, {*(const int64_t *)job->options, mask->shape.rank}};
    return outline_result(results, DTYPE_INT64, &shape);
}

const Primitive nonzero_primitive = {"the search of a mask", describe};
