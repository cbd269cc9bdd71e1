// A function's parameters, read from a signature's text or a Python function, and the binding of
// arguments.
#pragma once

#include "python/cpython/api.h"

enum { MAX_PARAMETERS = 12 };

typedef struct {
    int count;
    int required_count, positional_count;
    int variadic, out;                  // the positions of "*args" and "out", or -1
    PyObject *names[MAX_PARAMETERS];    // interned
    PyObject *defaults[MAX_PARAMETERS]; // null where an argument is required
} Signature;

Status parse_signature(const char *text, Signature *signature);
Status read_signature(PyObject *python_function, Signature *signature);
void release_signature(Signature *signature);

// The position among `names` of the parameter that a keyword means, by name or by alias, or -1.
int find_parameter(PyObject *const names[], Py_ssize_t count, PyObject *keyword);

// Fills `bound` with a borrowed reference per parameter. *collected receives the tuple made for
// "*args", or for arguments that `spreads`, which must outlive `bound`.
Status bind_arguments(const Signature *signature, bool spreads, PyObject *const args[],
                      Py_ssize_t count, PyObject *keywords, PyObject *bound[MAX_PARAMETERS],
                      PyObject **collected);
