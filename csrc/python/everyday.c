#include "python/everyday.h"

#include "core/copy.h"
#include "core/rearrange.h"
#include "python/arguments.h"
#include "python/tensor.h"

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
    return view_reshape(x, &(Shape){1, {view_count(x)}});
}

Status parse_value_for(PyObject *object, const View *target, View *value) {
    if (is_tensor(object)) return parse_tensor(object, "value", value);
    return view_from_object(object, &target->dtype, view_device(target), value);
}

Status tensor_share(const View *view, PyObject **tensor) {
    SCOPED_VIEW(shared);
    view_share(&shared, view);
    return tensor_wrap(&shared, tensor);
}

Status tensor_copy(const View *view, PyObject **tensor) {
    SCOPED_VIEW(copy);
    TRY(view_copy(&copy, view, view_device(view), view->dtype));
    return tensor_wrap(&copy, tensor);
}
