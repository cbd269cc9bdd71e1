// The elements of x in the same order, read in another shape or as another dtype.
#include "python/module.h"

#include "core/copy.h"
#include "core/rearrange.h"
#include "python/parse/arguments.h"
#include "python/parse/axes.h"
#include "python/objects/dtype.h"
#include "python/objects/tensor.h"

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

static Status parse_new_shape(PyObject *object, const Shape *old, Shape *shape) {
    Shape asked;
    TRY(parse_integers(object, "shape", &asked));
    return resolve_sizes(old, &asked, shape);
}

static Status reshape(Call *call) {
    SCOPED_VIEW(x);
    Shape shape;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_new_shape(call->args[1], &x.shape, &shape));
    TRY(view_reshape(&x, &shape));
    return tensor_wrap(&x, &call->result);
}

static Status view_as_dtype(View *x, PyObject *object) {
    DType dtype;
    TRY(parse_dtype(object, &dtype));
    if (view_try_reinterpret(x, dtype)) return OK;
    return fail(VALUE_ERROR, "%s of shape %s has no last axis whose bytes are whole %s elements",
                dtype_name(x->dtype), shape_text(&x->shape).text, dtype_name(dtype));
}

static Status view_as_shape(View *x, PyObject *object) {
    Shape shape;
    TRY(parse_new_shape(object, &x->shape, &shape));
    if (view_try_reshape(x, &shape)) return OK;
    return fail(VALUE_ERROR, "this tensor of shape %s needs a copy to become %s; use reshape",
                shape_text(&x->shape).text, shape_text(&shape).text);
}

static Status view(Call *call) {
    SCOPED_VIEW(x);
    PyObject *asked = call->args[1];
    TRY(parse_tensor(call->args[0], "x", &x));
    bool is_dtype = PyUnicode_Check(asked) || PyType_Check(asked) || PyArray_DescrCheck(asked) ||
                    Py_TYPE(asked) == Py_TYPE(dtype_object(DTYPE_BOOL));
    TRY(is_dtype ? view_as_dtype(&x, asked) : view_as_shape(&x, asked));
    return tensor_wrap(&x, &call->result);
}

static Status flatten(Call *call) {
    SCOPED_VIEW(x);
    int first, last;
    TRY(parse_tensor(call->args[0], "x", &x));
    if (x.shape.rank == 0) TRY(view_insert_axis(&x, 0, 1));
    TRY(parse_axis(call->args[1], x.shape.rank, &first));
    TRY(parse_axis(call->args[2], x.shape.rank, &last));
    if (first > last)
        return fail(VALUE_ERROR, "start_axis %d comes after stop_axis %d", first, last);
    Shape shape = shape_merged(&x.shape, first, last + 1);
    TRY(view_reshape(&x, &shape));
    return tensor_wrap(&x, &call->result);
}

static Status unflatten(Call *call) {
    SCOPED_VIEW(x);
    int axis;
    Shape parts, shape = {0};
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axis(call->args[1], x.shape.rank, &axis));
    TRY(parse_new_shape(call->args[2], &(Shape){1, {x.shape.sizes[axis]}}, &parts));
    for (int old = 0; old < x.shape.rank; old++) {
        if (old != axis) TRY(shape_append(&shape, x.shape.sizes[old]));
        for (int i = 0; old == axis && i < parts.rank; i++)
            TRY(shape_append(&shape, parts.sizes[i]));
    }
    TRY(shape_check(&shape));
    TRY(view_reshape(&x, &shape));
    return tensor_wrap(&x, &call->result);
}

static Status squeeze(Call *call) {
    SCOPED_VIEW(x);
    AxisSet axes;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axes_or_all(call->args[1], x.shape.rank, &axes));
    for (int axis = x.shape.rank - 1; axis >= 0; axis--)
        if (has_axis(axes, axis) && x.shape.sizes[axis] == 1) view_remove_axis(&x, axis);
    return tensor_wrap(&x, &call->result);
}

static Status unsqueeze(Call *call) {
    SCOPED_VIEW(x);
    Shape axes;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_integers(call->args[1], "axis", &axes));
    for (int i = 0; i < axes.rank; i++) {
        int axis;
        TRY(normalize_axis(axes.sizes[i], x.shape.rank + 1, &axis));
        TRY(view_insert_axis(&x, axis, 1));
    }
    return tensor_wrap(&x, &call->result);
}

// Unlike `view`, this copies a tensor whose layout does not allow a view.
static Status reinterpret(View *x, DType dtype) {
    if (view_try_reinterpret(x, dtype)) return OK;
    TRY(view_replace_with_copy(x));
    if (view_try_reinterpret(x, dtype)) return OK;
    return fail(VALUE_ERROR, "shape %s is too large", shape_text(&x->shape).text);
}

static Status as_real(Call *call) {
    SCOPED_VIEW(x);
    TRY(parse_tensor(call->args[0], "x", &x));
    if (dtype_kind(x.dtype) != KIND_COMPLEX)
        return fail(TYPE_ERROR, "x must be complex, not %s", dtype_name(x.dtype));
    TRY(view_insert_axis(&x, x.shape.rank, 1));
    TRY(reinterpret(&x, dtype_real_part(x.dtype)));
    return tensor_wrap(&x, &call->result);
}

static Status as_complex(Call *call) {
    SCOPED_VIEW(x);
    TRY(parse_tensor(call->args[0], "x", &x));
    if (x.dtype != DTYPE_FLOAT32 && x.dtype != DTYPE_FLOAT64)
        return fail(TYPE_ERROR, "x must be float32 or float64, not %s", dtype_name(x.dtype));
    if (x.shape.rank == 0 || x.shape.sizes[x.shape.rank - 1] != 2)
        return fail(VALUE_ERROR, "shape %s must end with 2", shape_text(&x.shape).text);
    TRY(reinterpret(&x, x.dtype == DTYPE_FLOAT32 ? DTYPE_COMPLEX64 : DTYPE_COMPLEX128));
    view_remove_axis(&x, x.shape.rank - 1);
    return tensor_wrap(&x, &call->result);
}

const FunctionSpec reshape_functions[] = {
    {"reshape", "x, shape, name=None", reshape, REBINDING_VIEW_METHOD | SPREADS,
     "x in another shape, as a view if its layout allows. A size of -1 is inferred, and one of 0 "
     "is copied from x."},
    {"view", "x, shape_or_dtype, name=None", view, VIEW_METHOD | SPREADS,
     "The bytes of x in another shape or as another dtype. It never copies."},
    {"flatten", "x, start_axis=0, stop_axis=-1, name=None", flatten, REBINDING_VIEW_METHOD,
     "x with the axes from start_axis to stop_axis as one."},
    {"unflatten", "x, axis, shape, name=None", unflatten, VIEW_METHOD,
     "A view of x with one axis split into several."},
    {"squeeze", "x, axis=None, name=None", squeeze, REBINDING_VIEW_METHOD,
     "A view of x without those of the axes that have size 1."},
    {"unsqueeze", "x, axis, name=None", unsqueeze, REBINDING_VIEW_METHOD,
     "A view of x with a new axis of size 1 at each position in turn."},
    {"as_real", "x, name=None", as_real, VIEW_METHOD,
     "A view of a complex x with a last axis of real and imaginary parts."},
    {"as_complex", "x, name=None", as_complex, VIEW_METHOD,
     "Complex numbers from a last axis of real and imaginary parts, as a view if possible."},
    {0},
};
