#include "functions/normalize.h"

#include "core/primitives/normalize.h"
#include "core/rearrange.h"
#include "functions/floats.h"

Status softmax_along(const View *x, int axis, DType dtype, bool logarithm, View *result) {
    SCOPED_VIEW(rows);
    View turned = *x;
    int last = x->shape.rank - 1;
    if (last > 0) view_swap_axes(&turned, axis, last);
    TRY(view_contiguous(&rows, &turned, view_device(x), dtype));
    TRY(check_float(&rows, "x"));
    TRY(view_convert(&rows, view_device(x), wide_float(dtype)));
    SoftmaxOptions options = {size_from_end(&rows.shape, 1), logarithm};
    TRY(job_run(&(Job){&softmax_primitive, &options, &rows, 1}, result));
    if (last > 0) view_swap_axes(result, axis, last);
    return view_convert(result, view_device(x), dtype);
}

static bool ends_with(const Shape *shape, const Shape *end) {
    if (end->rank > shape->rank) return false;
    for (int back = 1; back <= end->rank; back++)
        if (size_from_end(shape, back) != size_from_end(end, back)) return false;
    return true;
}

static Status check_affine(const View *values, const char *name, const Shape *normalized) {
    if (!is_given(values)) return OK;
    if (dtype_kind(values->dtype) == KIND_COMPLEX) return check_float(values, name);
    if (view_count(values) == shape_count(normalized)) return OK;
    return fail(VALUE_ERROR, "%s of shape %s does not suit normalized_shape %s", name,
                shape_text(&values->shape).text, shape_text(normalized).text);
}

Status layer_norm_of(const View *x, const Shape *normalized, const View *weight, const View *bias,
                     double epsilon, View *result) {
    TRY(check_float(x, "x"));
    if (!ends_with(&x->shape, normalized))
        return fail(VALUE_ERROR, "x of shape %s does not end in normalized_shape %s",
                    shape_text(&x->shape).text, shape_text(normalized).text);
    TRY(check_affine(weight, "weight", normalized));
    TRY(check_affine(bias, "bias", normalized));

    SCOPED_VIEWS(inputs);
    DType wide = wide_float(x->dtype);
    TRY(dense_as(&inputs[NORM_X], x, wide));
    TRY(dense_as(&inputs[NORM_WEIGHT], weight, wide));
    TRY(dense_as(&inputs[NORM_BIAS], bias, wide));
    LayerNormOptions options = {shape_count(normalized), epsilon};
    TRY(job_run(&(Job){&layer_norm_primitive, &options, inputs, NORM_INPUTS}, result));
    return view_convert(result, view_device(x), x->dtype);
}
