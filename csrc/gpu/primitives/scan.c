#include "core/primitives/scan.h"

#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/scan_kernel.inc"

extern const char scan_kernel_text[];

static bool is_compensated(const Job *job) {
    return ((const ScanOptions *)job->options)->reduction == REDUCE_SUM &&
           dtype_kind(job->inputs->dtype) >= KIND_FLOAT;
}

// The parts of complex numbers are summed apart. A product of floats stays in one part, since a
// later part alone may leave the range where the whole does not.
static Numbers numbers_of(const Job *job, const View *result) {
    int axis = ((const ScanOptions *)job->options)->axis;
    int64_t length = result->shape.sizes[axis];
    int reals = is_compensated(job) && dtype_kind(result->dtype) == KIND_COMPLEX ? 2 : 1;
    int64_t parts = is_compensated(job) || result->dtype == DTYPE_INT64 ? parts_for(length) : 1;
    return (Numbers){view_count(result) / length * reals * parts, length,
                     result->strides[axis] * reals, parts};
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    bool is_sum = ((const ScanOptions *)job->options)->reduction == REDUCE_SUM;
    bool compensates = is_compensated(job);
    DType real = compensates ? dtype_real_part(results->dtype) : DTYPE_FLOAT32;
    const char *item = dtype_info[compensates ? real : job->inputs->dtype].element_type;
    const char *total = dtype_info[compensates ? real : results->dtype].element_type;
    TRY(gpu_check_dtype((Gpu *)job_device(job), results->dtype));
    Definitions definitions = definitions_for(job, results, real, 0);
    define(
        &definitions,
        "typedef %s Item;\ntypedef %s Total;\n#define LOAD cast_%s_to_%s\n"
        "#define IS_COMPENSATED %d\n#define COMBINE %s_%s\n#define IDENTITY cast_Int32_to_%s(%d)\n",
        item, total, item, total, compensates, is_sum ? "add" : "multiply", total, total, !is_sum);
    Numbers numbers = numbers_of(job, results);
    if (numbers.parts > 1)
        prepared->workspace_bytes =
            numbers.threads * (compensates ? 2 * dtype_size(real) : dtype_size(results->dtype));
    return prepare_kernel(&definitions, scan_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const View *tensors[] = {results, job->inputs, workspace};
    Numbers numbers = numbers_of(job, results);
    numbers.only_totals = true;
    if (numbers.parts > 1)
        TRY(launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.threads));
    numbers.only_totals = false;
    return launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.threads);
}

const Routine gpu_scan_routine = {&scan_primitive, prepare, execute};
