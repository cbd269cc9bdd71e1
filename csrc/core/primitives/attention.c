#include "core/primitives/attention.h"

#include "core/primitives/product.h"
#include "core/rearrange.h"

static Status describe(const Job *job, View results[], int *count) {
    const View *inputs = job->inputs, *mask = &inputs[ATTENTION_MASK];
    const int64_t *q = inputs[ATTENTION_QUERY].shape.sizes, *k = inputs[ATTENTION_KEY].shape.sizes;
    const int64_t *v = inputs[ATTENTION_VALUE].shape.sizes;
    bool suits = true;
    for (int i = ATTENTION_QUERY; i <= ATTENTION_VALUE; i++)
        suits &= inputs[i].shape.rank == 4 && is_product_dtype(inputs[i].dtype);
    suits = suits && q[0] == k[0] && k[0] == v[0] && k[1] == v[1] &&
            (k[1] ? q[1] % k[1] : q[1]) == 0 && q[3] == k[3] && k[2] == v[2];
    if (!suits)
        return fail(VALUE_ERROR, "the shapes of the query, key and value do not suit each other");
    if (is_given(mask) && !(shapes_equal(&mask->shape, &(Shape){4, {q[0], q[1], q[2], k[2]}}) &&
                            (mask->strides[3] == 1 || k[2] <= 1) &&
                            (mask->dtype == DTYPE_BOOL || mask->dtype == DTYPE_FLOAT32)))
        return fail(VALUE_ERROR, "the mask is not laid out like the scores");
    TRY(outline_result(results, DTYPE_FLOAT32, &(Shape){4, {q[0], q[2], q[1], v[3]}}));
    view_swap_axes(results, 1, 2);
    return OK;
}

const Primitive attention_primitive = {"attention", describe};
