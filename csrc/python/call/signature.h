// A function's parameters, read from a signature's text or a Python function, and the binding of
// arguments.
#pragma once

#include "python/call/spellings.h"

enum { MAX_PARAMETERS = 13 };

typedef struct {
    int count;
    int required_count, positional_count;
    int variadic, out;                  // the positions of "*args" and "out", or -1
    PyObject *names[MAX_PARAMETERS];    // interned
    PyObject *defaults[MAX_PARAMETERS]; // null where an argument is required
    const OtherOrder *other_order;      // or null
} Signature;

Status parse_signature(const char *text, Signature *signature);
Status read_signature(PyObject *python_function, Signature *signature);
void release_signature(Signature *signature);

static inline bool is_in_other_order(const Signature *signature, PyObject *const args[],
                                     Py_ssize_t count) {
    const OtherOrder *order = signature->other_order;
    return order && count > order->telltale && order->is_telling(args[order->telltale]);
}

// Fills `bound` with a borrowed reference per parameter. *collected receives the tuple made for
// "*args", or for arguments that `spreads`, which must outlive `bound`.
Status bind_arguments(const Signature *signature, bool spreads, PyObject *const args[],
                      Py_ssize_t count, PyObject *keywords, PyObject *bound[MAX_PARAMETERS],
                      PyObject **collected);
