#include "core/primitives/reduce.h"

Status check_reducible(DType dtype, Reduction reduction) {
    if (dtype_is_float8(dtype) ||
        (reduction_chooses(reduction) && dtype_kind(dtype) == KIND_COMPLEX))
        return fail(TYPE_ERROR, "%s tensors are not supported; cast first", dtype_name(dtype));
    return OK;
}

static Status outline_without_last_axis(const Job *job, DType dtype, View *result) {
    const View *x = job->inputs;
    int last = x->shape.rank - 1;
    TRY(check_reducible(x->dtype, *(const Reduction *)job->options));
    if (last < 0 || x->shape.sizes[last] == 0 || reducible_dtype(x->dtype) != x->dtype ||
        !(x->shape.sizes[last] == 1 || x->strides[last] == 1 ||
          (last > 0 && x->strides[last - 1] == 1)))
        return fail(VALUE_ERROR, "x is not laid out to be reduced");
    Shape shape = x->shape;
    shape.rank--;
    return outline_result(result, dtype, &shape);
}

static Status describe_totals(const Job *job, View results[], int *count) {
    DType dtype = total_dtype(*(const Reduction *)job->options, job->inputs->dtype);
    return outline_without_last_axis(job, dtype, results);
}

static Status describe_positions(const Job *job, View results[], int *count) {
    return outline_without_last_axis(job, DTYPE_INT64, results);
}

const Primitive reduce_primitive = {"a reduction", describe_totals};
const Primitive search_primitive = {"a search for extremes", describe_positions};
