// The other ways in which Paddle lets a call be written. Most are PyTorch's.
#pragma once

#include "python/cpython/api.h"

// The position among `names` of the parameter that a keyword means, by name or by alias, or -1.
int find_parameter(PyObject *const names[], Py_ssize_t count, PyObject *keyword);

// A second order of a function's positional arguments, which the type of one of them gives away.
typedef struct {
    const char *function;
    int telltale;
    bool (*is_telling)(PyObject *argument);
    const char *parameters[8];
} OtherOrder;

// Null if the function has none.
const OtherOrder *find_other_order(const char *function);
