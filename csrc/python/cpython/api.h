// The Python and NumPy C APIs. Each file in this folder starts with a header that includes this.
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
