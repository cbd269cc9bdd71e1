#include "core/primitive.h"

Status outline_result(View *result, DType dtype, const Shape *shape) {
    TRY(shape_check(shape));
    result->offset = 0;
    result->dtype = dtype;
    result->shape = *shape;
    view_set_contiguous_strides(result);
    return OK;
}

const Routine *find_routine(const Device *device, const Primitive *primitive) {
    for (const Routine *const *routine = device->routines; routine && *routine; routine++)
        if ((*routine)->primitive == primitive) return *routine;
    return NULL;
}

Status require_routine(const Device *device, const Primitive *primitive) {
    if (find_routine(device, primitive)) return OK;
    return fail(NOT_IMPLEMENTED_ERROR,
                "%s runs on the CPU only, not on %s; move the tensors with cpu()", primitive->name,
                device->name);
}

static Status job_describe(const Job *job, View results[], int *count) {
    Device *device = job_device(job);
    for (const View *input = job->inputs + 1; input < job->inputs + job->input_count; input++)
        if (is_given(input) && view_device(input) != device)
            return fail(VALUE_ERROR, "the tensors are on different devices, %s and %s",
                        device->name, view_device(input)->name);
    TRY(require_routine(device, job->primitive));
    *count = 1;
    return job->primitive->describe(job, results, count);
}

static bool has_nothing_to_fill(const View results[], int count) {
    return count == 1 && view_count(results) == 0;
}

static Status prepare_and_execute(const Job *job, const View results[], int count) {
    if (has_nothing_to_fill(results, count)) return OK;
    const Routine *routine = find_routine(job_device(job), job->primitive);
    Prepared prepared;
    SCOPED_VIEW(workspace);
    prepared.workspace_bytes = 0;
    if (routine->prepare) TRY(routine->prepare(job, results, &prepared));
    if (prepared.workspace_bytes > 0) {
        Shape bytes = {1, {prepared.workspace_bytes}};
        TRY(view_allocate(&workspace, job_device(job), DTYPE_UINT8, &bytes));
    }
    return routine->execute(job, &prepared, results, &workspace);
}

Status job_run(const Job *job, View results[]) {
    int count;
    TRY(job_describe(job, results, &count));
    for (View *result = results; result < results + count; result++) {
        size_t bytes = (size_t)(view_count(result) * dtype_size(result->dtype));
        TRY(storage_allocate(job_device(job), bytes, &result->storage));
    }
    return prepare_and_execute(job, results, count);
}

Status job_run_into(const Job *job, const View results[]) {
    View outlines[MAX_RESULTS];
    int count;
    TRY(job_describe(job, outlines, &count));
    for (int i = 0; i < count; i++) {
        if (results[i].dtype != outlines[i].dtype ||
            !shapes_equal(&results[i].shape, &outlines[i].shape))
            return fail(VALUE_ERROR, "the result of %s does not fit its place",
                        job->primitive->name);
        TRY(view_check_writable(&results[i]));
    }
    return prepare_and_execute(job, results, count);
}

Status pack_weight(const Primitive *primitive, const void *options, const View *weight,
                   View *packed) {
    const Routine *routine = find_routine(view_device(weight), primitive);
    bool can_pack = routine && routine->pack && weight->dtype == DTYPE_FLOAT32;
    return can_pack && view_count(weight) > 0 ? routine->pack(options, weight, packed) : OK;
}

Status allocate_packed(View *packed, const View *weight, int64_t floats) {
    TRY(outline_result(packed, DTYPE_FLOAT32, &weight->shape));
    return storage_allocate(view_device(weight), (size_t)floats * sizeof(float), &packed->storage);
}
