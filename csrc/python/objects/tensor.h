// The Tensor type.
#pragma once

#include "python/cpython/api.h"

#include "functions/fusion.h"

// `view` changes when the tensor is converted in place, which Python code, or another thread
// during long work, can do at any time. So functions work on their own copy: see tensor_read.
typedef struct {
    PyObject_HEAD
    View view;
    PyObject *name; // made on first use
    PyObject *dict, *weak_references;
    PyObject *next_deferred; // see python/call/fused_call.h
    bool stop_gradient;
} Tensor;

extern PyTypeObject *tensor_type;

static inline bool is_tensor(PyObject *object) { return PyObject_TypeCheck(object, tensor_type); }
static inline View *tensor_view(PyObject *tensor) { return &((Tensor *)tensor)->view; }

// Gives the caller its own reference to the tensor's present view, to read the elements of.
static inline Status tensor_read(PyObject *tensor, View *view) {
    Fusion *fusion = current_fusion();
    if (fusion && original_of(tensor_view(tensor)) != tensor_view(tensor))
        TRY(fusion_compute(fusion, (View *[]){tensor_view(tensor)}, 1));
    TRY(check_readable(tensor_view(tensor)));
    view_share(view, tensor_view(tensor));
    return OK;
}

// Makes a tensor that takes over the view's reference. On failure the view keeps it.
Status tensor_wrap(View *view, PyObject **tensor);

// The same for a subclass.
Status tensor_wrap_as(PyTypeObject *type, View *view, PyObject **result);

// Wraps a view that borrows its reference.
Status tensor_share(const View *view, PyObject **tensor);

// Wraps a contiguous copy.
Status tensor_copy(const View *view, PyObject **tensor);

// Gives an existing tensor another view, whose reference it takes over.
void tensor_rebind(PyObject *tensor, View *view);

// Those that free a tensor, for python/tensor_type.c.
extern const PyType_Slot lifetime_slots[];
