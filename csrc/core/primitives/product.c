#include "core/primitives/product.h"

static bool suits_as_bias(const View *bias, int64_t rows, int64_t columns) {
    return bias->dtype == DTYPE_FLOAT32 && view_is_contiguous(bias) &&
           (shapes_equal(&bias->shape, &(Shape){1, {columns}}) ||
            shapes_equal(&bias->shape, &(Shape){2, {rows, 1}}));
}

static Status describe(const Job *job, View results[], int *count) {
    const View *a = &job->inputs[PRODUCT_A], *b = &job->inputs[PRODUCT_B];
    const View *bias = &job->inputs[PRODUCT_BIAS];
    int last = a->shape.rank - 1;
    bool suits = last >= 1 && b->shape.rank == a->shape.rank && is_product_dtype(a->dtype) &&
                 is_product_dtype(b->dtype) && a->shape.sizes[last] == b->shape.sizes[last - 1];
    for (int axis = 0; suits && axis < last - 1; axis++)
        suits = a->shape.sizes[axis] == b->shape.sizes[axis];
    if (!suits)
        return fail(VALUE_ERROR, "shapes %s and %s cannot be multiplied",
                    shape_text(&a->shape).text, shape_text(&b->shape).text);
    Shape shape = a->shape;
    shape.sizes[last] = b->shape.sizes[last];
    if (is_given(bias) && !suits_as_bias(bias, shape.sizes[last - 1], shape.sizes[last]))
        return fail(VALUE_ERROR, "a bias of shape %s does not suit a product of shape %s",
                    shape_text(&bias->shape).text, shape_text(&shape).text);
    TRY(outline_result(results, DTYPE_FLOAT32, &shape));
    return check_epilogue(job->options, &job->inputs[PRODUCT_RESIDUAL], results);
}

const Primitive product_primitive = {"a matrix product", describe};
