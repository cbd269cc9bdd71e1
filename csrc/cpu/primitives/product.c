#include "core/primitives/product.h"

#include "cpu/gemm/shares.h"
#include "cpu/primitives/routines.h"

typedef struct {
    const Job *job;
    Gemm first;
    bool is_turned; // a product with one column is run as its transpose, which has one row
} Products;

// A stride that is never stepped along is said to be 1, which suits the most loops.
static int64_t stride_from_end(const View *view, int distance) {
    int axis = view->shape.rank - distance;
    return axis >= 0 && axis < MAX_RANK && view->shape.sizes[axis] > 1 ? view->strides[axis] : 1;
}

static Matrix last_axes(const View *view) {
    return (Matrix){view_data(view), stride_from_end(view, 2), stride_from_end(view, 1),
                    view->dtype};
}

static void find_products(const Job *job, const View *result, Products *products) {
    const View *a = &job->inputs[PRODUCT_A], *b = &job->inputs[PRODUCT_B];
    const View *bias = &job->inputs[PRODUCT_BIAS];
    int64_t rows = size_from_end(&result->shape, 2), columns = size_from_end(&result->shape, 1);
    bool is_turned = columns == 1 && rows > 1;
    *products = (Products){job, .is_turned = is_turned};
    Gemm *gemm = &products->first;
    gemm->rows = is_turned ? 1 : rows;
    gemm->columns = gemm->c_stride = is_turned ? rows : columns;
    gemm->depth = size_from_end(&a->shape, 1);
    gemm->a = is_turned ? transposed(last_axes(b)) : last_axes(a);
    gemm->b = is_turned ? transposed(last_axes(a)) : last_axes(b);
    bool is_by_row = is_given(bias) && bias->shape.rank == 2;
    if (is_by_row == is_turned)
        gemm->addend.matrix = data_if_given(bias);
    else
        gemm->addend.by_row = data_if_given(bias);
}

static Gemm product_at(const void *context, int64_t index) {
    const Products *products = context;
    const View *a = &products->job->inputs[products->is_turned ? PRODUCT_B : PRODUCT_A];
    const View *b = &products->job->inputs[products->is_turned ? PRODUCT_A : PRODUCT_B];
    Gemm gemm = products->first;
    gemm.c += index * gemm.rows * gemm.columns;
    for (int axis = a->shape.rank - 3; index > 0; index /= a->shape.sizes[axis--]) {
        int64_t position = index % a->shape.sizes[axis];
        gemm.a.data += position * a->strides[axis] * dtype_size(a->dtype);
        gemm.b.data += position * b->strides[axis] * dtype_size(b->dtype);
    }
    return gemm;
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Products products;
    find_products(job, results, &products);
    const Gemm *gemm = &products.first;
    int64_t batch = view_count(results) / (gemm->rows * gemm->columns);
    Shares shares = plan_shares(gemm, job->is_weight_packed, batch, prepared);
    KEEP_PLAN(prepared, shares);
    return OK;
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    KEPT_PLAN(Shares, shares, prepared);
    Products products;
    find_products(job, results, &products);
    Gemm *first = &products.first;
    if (job->is_weight_packed)
        first->packed_b = packed_at((const float *)first->b.data, first->depth, first->columns);
    first->c = (float *)view_data(results);
    first->epilogue = bind_epilogue(job->options, &job->inputs[PRODUCT_RESIDUAL], results);
    run_shares(&shares, product_at, &products, workspace_in(memory));
    return OK;
}

// A narrow matrix would be mostly padding.
static Status pack(const void *options, const View *b, View *packed) {
    if (b->shape.rank != 2 || b->shape.sizes[1] < TILE_ROWS) return OK;
    int64_t depth = b->shape.sizes[0], columns = b->shape.sizes[1];
    TRY(allocate_packed(packed, b, packed_floats(depth, columns)));
    pack_whole((float *)view_data(packed), last_axes(b), depth, columns);
    return OK;
}

const Routine product_routine = {&product_primitive, prepare, execute, pack};
