// Functions whose result shares the storage of x: reshape, transpose and their kin.
#include "python/everyday.h"

#include "core/rearrange.h"
#include "python/arguments.h"
#include "python/dtype.h"
#include "python/tensor.h"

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

// Paddle takes a permutation of the leading axes alone, and leaves the others.
static Status apply_permutation(View *x, PyObject *object) {
    Shape asked;
    TRY(parse_integers(object, "perm", &asked));
    int order[MAX_RANK];
    AxisSet seen = 0;
    for (int axis = 0; axis < x->shape.rank; axis++) {
        TRY(normalize_axis(axis < asked.rank ? asked.sizes[axis] : axis, x->shape.rank,
                           &order[axis]));
        seen |= 1U << order[axis];
    }
    if (asked.rank > x->shape.rank || seen != all_axes(x->shape.rank))
        return fail(VALUE_ERROR, "%s is not a permutation of the axes of shape %s",
                    shape_text(&asked).text, shape_text(&x->shape).text);
    view_permute(x, order);
    return OK;
}

static void swap_axes(View *x, int a, int b) {
    int order[MAX_RANK];
    for (int axis = 0; axis < x->shape.rank; axis++)
        order[axis] = axis == a ? b : axis == b ? a : axis;
    view_permute(x, order);
}

// The form transpose(x, 0, 1) puts its two axes in the places of `perm` and `name`.
static Status transpose(Call *call) {
    SCOPED_VIEW(x);
    PyObject *first = call->args[3] == Py_None ? call->args[1] : call->args[3];
    PyObject *second = call->args[4] == Py_None ? call->args[2] : call->args[4];
    TRY(parse_tensor(call->args[0], "x", &x));
    if (second == Py_None || PyUnicode_Check(second)) {
        TRY(apply_permutation(&x, first));
    } else {
        int a, b;
        TRY(parse_axis(first, x.shape.rank, &a));
        TRY(parse_axis(second, x.shape.rank, &b));
        swap_axes(&x, a, b);
    }
    return tensor_wrap(&x, &call->result);
}

static Status permute(Call *call) {
    SCOPED_VIEW(x);
    TRY(parse_tensor(call->args[0], "input", &x));
    TRY(apply_permutation(&x, call->args[1]));
    return tensor_wrap(&x, &call->result);
}

static Status moveaxis(Call *call) {
    SCOPED_VIEW(x);
    Shape sources, destinations;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_integers(call->args[1], "source", &sources));
    TRY(parse_integers(call->args[2], "destination", &destinations));
    int order[MAX_RANK];
    AxisSet moved = 0, filled = 0;
    bool valid = sources.rank == destinations.rank;
    for (int i = 0; valid && i < sources.rank; i++) {
        int from, to;
        TRY(normalize_axis(sources.sizes[i], x.shape.rank, &from));
        TRY(normalize_axis(destinations.sizes[i], x.shape.rank, &to));
        valid = !has_axis(moved, from) && !has_axis(filled, to);
        moved |= 1U << from;
        filled |= 1U << to;
        order[to] = from;
    }
    if (!valid)
        return fail(VALUE_ERROR, "source %s and destination %s must pair distinct axes",
                    shape_text(&sources).text, shape_text(&destinations).text);
    for (int to = 0, from = 0; to < x.shape.rank; to++) {
        if (has_axis(filled, to)) continue;
        while (has_axis(moved, from)) from++;
        order[to] = from++;
    }
    view_permute(&x, order);
    return tensor_wrap(&x, &call->result);
}

// The variant is the highest rank that is allowed.
static Status reverse_axes(Call *call) {
    SCOPED_VIEW(x);
    TRY(parse_tensor(call->args[0], "input", &x));
    if (x.shape.rank > call->spec->variant)
        return fail(VALUE_ERROR, "shape %s has more than 2 dimensions; use transpose",
                    shape_text(&x.shape).text);
    int order[MAX_RANK];
    for (int axis = 0; axis < x.shape.rank; axis++) order[axis] = x.shape.rank - 1 - axis;
    view_permute(&x, order);
    return tensor_wrap(&x, &call->result);
}

static Status transpose_matrices(Call *call) {
    SCOPED_VIEW(x);
    TRY(parse_tensor(call->args[0], "x", &x));
    if (x.shape.rank < 2)
        return fail(VALUE_ERROR, "shape %s has fewer than 2 dimensions", shape_text(&x.shape).text);
    swap_axes(&x, x.shape.rank - 2, x.shape.rank - 1);
    return tensor_wrap(&x, &call->result);
}

// Unlike `view`, this copies a tensor whose layout does not allow a view.
static Status reinterpret(View *x, DType dtype) {
    if (view_try_reinterpret(x, dtype)) return OK;
    TRY(view_detach(x));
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

#define VIEW (METHOD | FUSABLE)
#define REBINDABLE_VIEW (VIEW | IN_PLACE | REBINDS)

const FunctionSpec view_functions[] = {
    {"reshape", "x, shape, name=None", reshape, REBINDABLE_VIEW | SPREADS,
     "x in another shape, as a view if its layout allows. A size of -1 is inferred, and one of 0 "
     "is copied from x."},
    {"view", "x, shape_or_dtype, name=None", view, VIEW | SPREADS,
     "The bytes of x in another shape or as another dtype. It never copies."},
    {"flatten", "x, start_axis=0, stop_axis=-1, name=None", flatten, REBINDABLE_VIEW,
     "x with the axes from start_axis to stop_axis as one."},
    {"unflatten", "x, axis, shape, name=None", unflatten, VIEW,
     "A view of x with one axis split into several."},
    {"squeeze", "x, axis=None, name=None", squeeze, REBINDABLE_VIEW,
     "A view of x without those of the axes that have size 1."},
    {"unsqueeze", "x, axis, name=None", unsqueeze, REBINDABLE_VIEW,
     "A view of x with a new axis of size 1 at each position in turn."},
    {"transpose", "x, perm=None, name=None, *, dim0=None, dim1=None", transpose, REBINDABLE_VIEW,
     "A view of x whose axis k is axis perm[k]. transpose(x, a, b) swaps two axes."},
    {"permute", "input, dims", permute, VIEW | SPREADS,
     "A view of input whose axis k is axis dims[k]."},
    {"moveaxis", "x, source, destination, name=None", moveaxis, VIEW,
     "A view of x with the source axes at the destination positions."},
    {"t", "input, name=None", reverse_axes, REBINDABLE_VIEW,
     "The transposed view of a tensor of at most 2 dimensions.", 2},
    {"as_real", "x, name=None", as_real, VIEW,
     "A view of a complex x with a last axis of real and imaginary parts."},
    {"as_complex", "x, name=None", as_complex, VIEW,
     "Complex numbers from a last axis of real and imaginary parts, as a view if possible."},
    {0},
};

static const FunctionSpec reversed_spec = {"T", "x", reverse_axes, FUSABLE, NULL, MAX_RANK};
static const FunctionSpec matrices_spec = {"mT", "x", transpose_matrices, FUSABLE};

static PyObject *get_view(PyObject *self, void *spec) { return call_spec(spec, &self, NULL); }

const PyGetSetDef view_properties[] = {
    {"T", get_view, NULL, "A view with the axes reversed.", (void *)&reversed_spec},
    {"mT", get_view, NULL, "A view with the last two axes swapped.", (void *)&matrices_spec},
    {0},
};
