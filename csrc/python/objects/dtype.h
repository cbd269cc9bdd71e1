// The dtype type, and the ways in which users name a dtype.
#pragma once

#include "python/cpython/api.h"

#include "base/dtype.h"

// What Python floats become.
extern DType default_dtype;

// A borrowed reference to the one object for this dtype.
PyObject *dtype_object(DType dtype);

// Takes a dtype, its name, or a NumPy or Python type.
Status parse_dtype(PyObject *object, DType *dtype);

// Leaves *dtype as it is for None.
Status parse_optional_dtype(PyObject *object, DType *dtype);

// Whether a string is the name of a dtype, and which.
bool dtype_from_name(const char *name, DType *dtype);

Status add_dtypes(PyObject *module);
