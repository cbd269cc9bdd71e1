#include "python/parse/axes.h"

#include "core/rearrange.h"
#include "python/parse/arguments.h"

Status parse_axes(PyObject *object, int rank, AxisSet *axes) {
    Shape given;
    TRY(parse_integers(object, "axis", &given));
    *axes = 0;
    for (int i = 0; i < given.rank; i++) {
        int axis;
        if (rank == 0 && (given.sizes[i] == 0 || given.sizes[i] == -1)) continue;
        TRY(normalize_axis(given.sizes[i], rank, &axis));
        if (has_axis(*axes, axis))
            return fail(VALUE_ERROR, "axes %s name axis %d twice", shape_text(&given).text, axis);
        *axes |= 1U << axis;
    }
    return OK;
}

Status parse_axes_or_all(PyObject *object, int rank, AxisSet *axes) {
    *axes = 0;
    if (object != Py_None) TRY(parse_axes(object, rank, axes));
    if (*axes == 0) *axes = all_axes(rank);
    return OK;
}

Status parse_axis_or_flatten(PyObject *object, View *x, int *axis) {
    if (object != Py_None) return parse_axis(object, x->shape.rank, axis);
    *axis = 0;
    return view_flatten(x);
}
