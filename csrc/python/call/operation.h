// Functions written in Python, which take the same path as those written in C: one way to bind
// arguments, to deliver a result and to word an error.
#pragma once

#include "python/call/function.h"

// Adds the type, and the parts of that path that Python code calls by themselves.
Status add_operations(PyObject *module);

// Sets the result of a function that has SEVERAL_OUTS. Each of its results goes to its own `out`.
Status give_several(Call *call, PyObject *results, PyObject *out);

// Puts the function's name in front of an exception that the package's Python half has raised.
Status name_error(const char *function);
