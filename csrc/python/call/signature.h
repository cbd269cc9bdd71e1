// A function's parameters, read from the text of its signature, and the binding of arguments.
#pragma once

#include "python/call/function.h"

typedef struct {
    int count;
    int required_count, positional_count;
    int variadic, out;                  // the positions of "*args" and "out", or -1
    PyObject *names[MAX_PARAMETERS];    // interned
    PyObject *defaults[MAX_PARAMETERS]; // null where an argument is required
} Signature;

Status parse_signature(const char *text, Signature *signature);
void release_signature(Signature *signature);

// Fills `bound` with a borrowed reference per parameter. *collected receives the tuple made for
// "*args", or for arguments that `spreads`, which must outlive `bound`.
Status bind_arguments(const Signature *signature, bool spreads, PyObject *const args[],
                      Py_ssize_t count, PyObject *keywords, PyObject *bound[MAX_PARAMETERS],
                      PyObject **collected);
