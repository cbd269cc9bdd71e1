// From Python arguments to C values. `name` is the parameter's, for the error message.
#pragma once

#include "python/api.h"

#include "core/scalar.h"
#include "core/view.h"

Status require_tensor(PyObject *object, const char *name);

// Gives the caller its own reference to the tensor's present view. While fuse is tracing, this
// refuses on behalf of every function that is not FUSABLE.
Status parse_tensor(PyObject *object, const char *name, View *view);

// The same, for functions that run on the CPU only.
Status parse_host_tensor(PyObject *object, const char *name, View *view);

// Also takes what to_tensor takes, and puts that on `device`.
Status parse_tensor_like(PyObject *object, Device *device, View *view);

// A new contiguous tensor's worth of `data`. *dtype may be null, to infer it.
Status view_from_object(PyObject *data, const DType *dtype, Device *device, View *view);

// These take NumPy's scalars and one-element tensors as well as Python's numbers.
Status parse_integer(PyObject *object, const char *name, int64_t *value);
Status parse_double(PyObject *object, const char *name, double *value);
Status parse_scalar(PyObject *object, const char *name, Scalar *value);
Status parse_flag(PyObject *object, bool *value);
Status parse_axis(PyObject *object, int rank, int *axis);

// Up to MAX_RANK integers of any sign: one alone, or a list, tuple, array or tensor of them.
Status parse_integers(PyObject *object, const char *name, Shape *integers);

// The position of a string in a null-terminated list.
Status parse_choice(PyObject *object, const char *name, const char *const choices[], int *choice);

// Sets *is_number to whether the object is a Python or NumPy number, and reads it if so.
Status read_number(PyObject *object, Scalar *value, bool *is_number);

// The element of a view that has just one, on any device.
Status read_element(const View *view, const char *name, Scalar *value);

Status scalar_to_object(Scalar value, PyObject **object);
Status integers_to_list(const int64_t integers[], int count, PyObject **list);
