#include "functions/reshape.h"

#include "core/copy.h"
#include "core/rearrange.h"

// Leaves out the sizes that are 0, and gives -1 if the product overflows.
static int64_t product_of_filled(const Shape *shape) {
    int64_t product = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        if (__builtin_mul_overflow(product, larger(shape->sizes[axis], 1), &product)) return -1;
    return product;
}

// Works out a size of -1 and each size of 0, which copies that of `old`. If `old` is empty, a 0 is
// itself, and the other sizes then give the -1.
static Status resolve_sizes(const Shape *old, const Shape *asked, Shape *shape) {
    bool was_empty = shape_count(old) == 0, is_empty = false, valid = true;
    int unknown = -1;
    *shape = *asked;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t *size = &shape->sizes[axis];
        if (*size == 0 && !was_empty && axis < old->rank) *size = old->sizes[axis];
        is_empty |= *size == 0;
        valid &= *size >= 0 || (*size == -1 && unknown < 0);
        if (*size == -1) unknown = axis;
    }
    int64_t known = product_of_filled(shape), total = product_of_filled(old);
    valid &= known > 0;
    if (valid && unknown >= 0 && was_empty && !is_empty) {
        shape->sizes[unknown] = 0;
    } else if (valid && unknown >= 0) {
        shape->sizes[unknown] = total / known;
        valid = total % known == 0 && is_empty == was_empty;
    } else {
        valid &= is_empty == was_empty && (is_empty || known == total);
    }
    if (valid) return shape_check(shape);
    return fail(VALUE_ERROR, "shape %s cannot become %s", shape_text(old).text,
                shape_text(asked).text);
}

Status reshape(View *x, const Shape *asked) {
    Shape shape;
    TRY(resolve_sizes(&x->shape, asked, &shape));
    return view_reshape(x, &shape);
}

Status view_as_shape(View *x, const Shape *asked) {
    Shape shape;
    TRY(resolve_sizes(&x->shape, asked, &shape));
    if (view_try_reshape(x, &shape)) return OK;
    return fail(VALUE_ERROR, "this tensor of shape %s needs a copy to become %s; use reshape",
                shape_text(&x->shape).text, shape_text(&shape).text);
}

Status view_as_dtype(View *x, DType dtype) {
    if (view_try_reinterpret(x, dtype)) return OK;
    return fail(VALUE_ERROR, "%s of shape %s has no last axis whose bytes are whole %s elements",
                dtype_name(x->dtype), shape_text(&x->shape).text, dtype_name(dtype));
}

Status flatten(View *x, int64_t start_axis, int64_t stop_axis) {
    int first, last;
    if (x->shape.rank == 0) TRY(view_insert_axis(x, 0, 1));
    TRY(normalize_axis(start_axis, x->shape.rank, &first));
    TRY(normalize_axis(stop_axis, x->shape.rank, &last));
    if (first > last)
        return fail(VALUE_ERROR, "start_axis %d comes after stop_axis %d", first, last);
    Shape shape = shape_merged(&x->shape, first, last + 1);
    return view_reshape(x, &shape);
}

Status unflatten(View *x, int64_t axis, const Shape *asked) {
    int along;
    Shape parts, shape = {0};
    TRY(normalize_axis(axis, x->shape.rank, &along));
    TRY(resolve_sizes(&(Shape){1, {x->shape.sizes[along]}}, asked, &parts));
    for (int old = 0; old < x->shape.rank; old++) {
        if (old != along) TRY(shape_append(&shape, x->shape.sizes[old]));
        for (int i = 0; old == along && i < parts.rank; i++)
            TRY(shape_append(&shape, parts.sizes[i]));
    }
    TRY(shape_check(&shape));
    return view_reshape(x, &shape);
}

void squeeze(View *x, AxisSet axes) {
    for (int axis = x->shape.rank - 1; axis >= 0; axis--)
        if (has_axis(axes, axis) && x->shape.sizes[axis] == 1) view_remove_axis(x, axis);
}

Status unsqueeze(View *x, const Shape *positions) {
    for (int i = 0; i < positions->rank; i++) {
        int axis;
        TRY(normalize_axis(positions->sizes[i], x->shape.rank + 1, &axis));
        TRY(view_insert_axis(x, axis, 1));
    }
    return OK;
}

// Unlike view_as_dtype, this copies a tensor whose layout does not allow a view.
static Status reinterpret(View *x, DType dtype) {
    if (view_try_reinterpret(x, dtype)) return OK;
    TRY(view_replace_with_copy(x));
    if (view_try_reinterpret(x, dtype)) return OK;
    return fail(VALUE_ERROR, "shape %s is too large", shape_text(&x->shape).text);
}

Status as_real(View *x) {
    if (dtype_kind(x->dtype) != KIND_COMPLEX)
        return fail(TYPE_ERROR, "x must be complex, not %s", dtype_name(x->dtype));
    TRY(view_insert_axis(x, x->shape.rank, 1));
    return reinterpret(x, dtype_real_part(x->dtype));
}

Status as_complex(View *x) {
    if (x->dtype != DTYPE_FLOAT32 && x->dtype != DTYPE_FLOAT64)
        return fail(TYPE_ERROR, "x must be float32 or float64, not %s", dtype_name(x->dtype));
    if (x->shape.rank == 0 || x->shape.sizes[x->shape.rank - 1] != 2)
        return fail(VALUE_ERROR, "shape %s must end with 2", shape_text(&x->shape).text);
    TRY(reinterpret(x, x->dtype == DTYPE_FLOAT32 ? DTYPE_COMPLEX64 : DTYPE_COMPLEX128));
    view_remove_axis(x, x->shape.rank - 1);
    return OK;
}
