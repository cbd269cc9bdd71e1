#include "core/primitives/scan.h"

#include "core/primitives/reduce.h"

static Status describe_scan(const Job *job, View results[], int *count) {
    const ScanOptions *options = job->options;
    const View *x = job->inputs;
    if (reducible_dtype(x->dtype) != x->dtype || !view_is_contiguous(x))
        return fail(VALUE_ERROR, "x is not laid out to be scanned");
    return outline_result(results, total_dtype(options->reduction, x->dtype), &x->shape);
}

static bool is_matrix_of(const View *view, DType dtype, int64_t width) {
    return view->dtype == dtype && view->shape.rank == 2 && view->shape.sizes[1] == width &&
           view_is_contiguous(view);
}

static Status describe_combine(const Job *job, View results[], int *count) {
    Reduction reduction = *(const Reduction *)job->options;
    const View *totals = &job->inputs[COMBINE_TOTALS], *values = &job->inputs[COMBINE_VALUES];
    const View *positions = &job->inputs[COMBINE_POSITIONS];
    DType dtype = total_dtype(reduction, reducible_dtype(totals->dtype));
    int64_t width = size_from_end(&totals->shape, 1);
    TRY(check_reducible(dtype, reduction));
    if (!is_matrix_of(totals, dtype, width) || !is_matrix_of(values, dtype, width) ||
        !is_matrix_of(positions, DTYPE_INT64, 1) || view_count(positions) != values->shape.sizes[0])
        return fail(VALUE_ERROR, "the totals, positions and values do not fit together");
    return outline_result(results, dtype, &totals->shape);
}

const Primitive scan_primitive = {"a running total", describe_scan};
const Primitive combine_primitive = {"a scattered total", describe_combine};
