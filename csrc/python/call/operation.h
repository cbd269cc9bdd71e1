// Functions written in Python, which take the same path as those written in C: one way to bind
// arguments, to deliver a result and to word an error.
#pragma once

#include "python/cpython/api.h"

// Adds the type, and the parts of that path that Python code calls by themselves.
Status add_operations(PyObject *module);
