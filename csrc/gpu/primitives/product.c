#include "core/primitives/product.h"

#include "gpu/primitives/routines.h"
#include "gpu/primitives/tiling.h"

#define IS_CONVOLUTION 0
#include "gpu/primitives/gemm_kernel.inc"

static Products products_of(const Job *job, const View *result) {
    int64_t rows = size_from_end(&result->shape, 2), columns = size_from_end(&result->shape, 1);
    return (Products){view_count(result) / (rows * columns), rows, columns,
                      size_from_end(&job->inputs[PRODUCT_A].shape, 1), .is_short = rows <= 32};
}

static Steps steps_of(const View *matrices) {
    const int64_t *strides = matrices->strides + matrices->shape.rank - 2;
    return (Steps){strides[0], strides[1]};
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Products products = products_of(job, results);
    Definitions definitions = tiled_definitions(job, results, products);
    define(&definitions, "#define IS_CONVOLUTION 0\n");
    define_storage(&definitions, "A", job->inputs[PRODUCT_A].dtype);
    define_storage(&definitions, "B", job->inputs[PRODUCT_B].dtype);
    define_epilogue(&definitions, job->options);
    return prepare_tiles(&definitions, products, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const View *a = &job->inputs[PRODUCT_A], *b = &job->inputs[PRODUCT_B];
    const View *bias = &job->inputs[PRODUCT_BIAS];
    bool is_by_row = is_given(bias) && bias->shape.rank == 2;
    Numbers numbers = {
        .tiling = {.a = steps_of(a),
                   .b = steps_of(b),
                   .result = steps_of(results),
                   .bias = {is_by_row, !is_by_row},
                   .has_bias = is_given(bias),
                   .constants = epilogue_constants(job->options)},
        .a = walk_over(a, a->shape.rank - 2),
        .b = walk_over(b, b->shape.rank - 2),
    };
    const View *tensors[] = {results, a, b, bias, &job->inputs[PRODUCT_RESIDUAL], workspace};
    return launch_tiles(prepared, OPERANDS(tensors, numbers), products_of(job, results),
                        &numbers.tiling);
}

const Routine gpu_product_routine = {&product_primitive, prepare, execute};
