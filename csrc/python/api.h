// The Python and NumPy C APIs. Every file in this folder includes this first.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL paddle_lite_mini_numpy_api
#ifndef DEFINE_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "base/status.h"

static inline void release_object(PyObject **object) { Py_XDECREF(*object); }

// Declares a null reference that is dropped when it goes out of scope.
#define SCOPED_OBJECT(name) PyObject *name __attribute__((cleanup(release_object))) = NULL

// Bridges to the C API's conventions: TRY(own(PyList_New(0), &list)), TRY(check(PyList_Append())).
static inline Status own(PyObject *new_reference, PyObject **slot) {
    *slot = new_reference;
    return new_reference ? OK : ALREADY_RAISED;
}

static inline Status check(int result) { return result < 0 ? ALREADY_RAISED : OK; }

static inline const char *type_name(PyObject *object) { return Py_TYPE(object)->tp_name; }

// The start of an object's repr, for messages.
typedef struct {
    char text[64];
} ObjectText;
ObjectText object_text(PyObject *object);

Status add_exceptions(PyObject *module);

// The one place where a status becomes an exception, worded "<operation>: <message>".
// Returns null, for slots and getters to return in turn.
PyObject *raise_status(const char *operation, Status status);

// Programs, schedules and tiles live on the stack. This raises RecursionError unless they fit,
// which they may not on a thread with a small stack, or deep in a recursion through callbacks.
Status require_stack(const char *operation);

// Calls a function of the package's Python half, importing its module on first use:
// call_package("_printing", "format_tensor", &tensor, 1, &text).
Status call_package(const char *module, const char *function, PyObject *const arguments[],
                    size_t count, PyObject **result);
