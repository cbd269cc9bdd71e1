#include "core/primitives/reduce.h"
#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/search_kernel.inc"

extern const char search_kernel_text[];

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    const View *x = job->inputs;
    const char *item = dtype_info[x->dtype].element_type;
    bool is_maximum = *(const Reduction *)job->options == REDUCE_MAX;
    TRY(gpu_check_dtype((Gpu *)job_device(job), x->dtype));
    Definitions definitions = definitions_for(job, results, DTYPE_FLOAT32, 0);
    // A cast saturates, so an infinity becomes the end of an integer's range.
    const char *worst = is_maximum ? (x->dtype == DTYPE_BOOL ? "0" : "-INFINITE") : "INFINITE";
    define(&definitions,
           "typedef %s Item;\n#define LOAD cast_%s_to_%s\n#define WORST cast_Float32_to_%s(%s)\n"
           "#define BEATS(a, b) (a %c b)\n",
           item, item, item, item, worst, is_maximum ? '>' : '<');
    int64_t parts = parts_for(size_from_end(&x->shape, 1));
    if (parts > 1)
        prepared->workspace_bytes = view_count(results) * parts * (int64_t)sizeof(int64_t);
    return prepare_kernel(&definitions, search_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const View *x = job->inputs, *tensors[] = {results, x, workspace};
    int last = x->shape.rank - 1;
    Numbers numbers = {walk_over(x, last), view_count(results), x->shape.sizes[last],
                       x->strides[last], parts_for(x->shape.sizes[last])};
    TRY(launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.lines * numbers.parts));
    numbers.joins = true;
    return numbers.parts > 1 ? launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.lines)
                             : OK;
}

const Routine gpu_search_routine = {&search_primitive, prepare, execute};
