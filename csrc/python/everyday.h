// What the files that create, reshape, index and reduce tensors give each other and the module.
#pragma once

#include "python/function.h"

#include "core/view.h"
#include "cpu/reduce.h"

extern const FunctionSpec creation_functions[], view_functions[], join_functions[],
    repeat_functions[], index_functions[], reduce_functions[];

extern const PyType_Slot index_slots[], product_slots[];
extern const PyGetSetDef view_properties[];

// As in Paddle, a 0-d tensor has an axis 0 or -1 to name, and nothing happens along it.
Status parse_axes(PyObject *object, int rank, AxisSet *axes);

// The same, with None or an empty list for all of them.
Status parse_axes_or_all(PyObject *object, int rank, AxisSet *axes);

// For no axis, flattens x, which holds its own reference, and gives axis 0.
Status parse_axis_or_flatten(PyObject *object, View *x, int *axis);

// What is to be written into `target`: a tensor as it is, and anything else in the target's dtype.
Status parse_value_for(PyObject *object, const View *target, View *value);

// Wraps a view that borrows its reference.
Status tensor_share(const View *view, PyObject **tensor);

// Wraps a contiguous copy.
Status tensor_copy(const View *view, PyObject **tensor);
