// The Tensor type.
#pragma once

#include "python/cpython/api.h"

#include "core/view.h"

// `view` changes when the tensor is converted in place, which Python code, or another thread
// during long work, can do at any time. So functions work on their own copy: see parse_tensor.
typedef struct {
    PyObject_HEAD
    View view;
    PyObject *name; // made on first use
    PyObject *dict, *weak_references;
    bool stop_gradient;
} Tensor;

extern PyTypeObject *tensor_type;

static inline bool is_tensor(PyObject *object) { return PyObject_TypeCheck(object, tensor_type); }
static inline View *tensor_view(PyObject *tensor) { return &((Tensor *)tensor)->view; }

// Makes a tensor that takes over the view's reference. On failure the view keeps it.
Status tensor_wrap(View *view, PyObject **tensor);

// Wraps a view that borrows its reference.
Status tensor_share(const View *view, PyObject **tensor);

// Wraps a contiguous copy.
Status tensor_copy(const View *view, PyObject **tensor);

// Gives an existing tensor another view, whose reference it takes over.
void tensor_rebind(PyObject *tensor, View *view);
