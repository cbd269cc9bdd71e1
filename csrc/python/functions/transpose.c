// Views of x with its axes in another order.
#include "python/module.h"

#include "core/rearrange.h"
#include "python/parse/arguments.h"
#include "python/parse/axes.h"
#include "python/objects/tensor.h"
#include "python/tensor_type.h"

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
        view_swap_axes(&x, a, b);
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
    view_swap_axes(&x, x.shape.rank - 2, x.shape.rank - 1);
    return tensor_wrap(&x, &call->result);
}

const FunctionSpec transpose_functions[] = {
    {"transpose", "x, perm=None, name=None, *, dim0=None, dim1=None", transpose,
     REBINDING_VIEW_METHOD,
     "A view of x whose axis k is axis perm[k]. transpose(x, a, b) swaps two axes."},
    {"permute", "input, dims", permute, VIEW_METHOD | SPREADS,
     "A view of input whose axis k is axis dims[k]."},
    {"moveaxis", "x, source, destination, name=None", moveaxis, VIEW_METHOD,
     "A view of x with the source axes at the destination positions."},
    {"t", "input, name=None", reverse_axes, REBINDING_VIEW_METHOD,
     "The transposed view of a tensor of at most 2 dimensions.", 2},
    {0},
};

static const FunctionSpec reversed_spec = {"T", "x", reverse_axes, FUSABLE, NULL, MAX_RANK};
static const FunctionSpec matrices_spec = {"mT", "x", transpose_matrices, FUSABLE};

static PyObject *get_view(PyObject *self, void *spec) { return call_spec(spec, &self, NULL); }

const PyGetSetDef transpose_properties[] = {
    {"T", get_view, NULL, "A view with the axes reversed.", (void *)&reversed_spec},
    {"mT", get_view, NULL, "A view with the last two axes swapped.", (void *)&matrices_spec},
    {0},
};
