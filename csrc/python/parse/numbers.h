// Numbers, from Python to C and back.
#pragma once

#include "python/cpython/api.h"

#include "core/scalar.h"

static inline Status read_python_int(PyObject *object, Scalar *value) {
    int overflow;
    *value = integer_scalar(PyLong_AsLongLongAndOverflow(object, &overflow));
    if (PyBool_Check(object)) value->kind = KIND_BOOL;
    if (!overflow) return OK;
    value->beyond_int64 = true;
    value->real = PyLong_AsDouble(object);
    return PyErr_Occurred() ? ALREADY_RAISED : OK;
}

// Sets *is_number to whether the object is a Python or NumPy number, and reads it if so.
Status read_number(PyObject *object, Scalar *value, bool *is_number);

// For an element of a tensor, which is never beyond int64.
Status scalar_to_object(Scalar value, PyObject **object);

Status integers_to_list(const int64_t integers[], int count, PyObject **list);
