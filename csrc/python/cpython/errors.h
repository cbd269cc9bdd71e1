// From a status to an exception, and what messages say of Python objects.
#pragma once

#include "python/cpython/api.h"

#include "base/stack.h"

static inline const char *type_name(PyObject *object) { return Py_TYPE(object)->tp_name; }

// The start of an object's repr, for messages.
typedef struct {
    char text[64];
} ObjectText;
ObjectText object_text(PyObject *object);

Status add_exceptions(PyObject *module);

// The one place where a status becomes an exception, worded "<operation>: <message>".
// Returns null, for slots and getters to return in turn.
PyObject *raise_status(const char *operation, Status status);

// NumPy and Python do not know that our cache holds memory that they could have. If they raised
// MemoryError while it did, this drops the exception and the cache, and gives true.
bool recover_memory(void);

// For a failed PyMem_Malloc, so that recover_memory sees it.
static inline Status raise_no_memory(void) {
    PyErr_NoMemory();
    return ALREADY_RAISED;
}

enum { NEEDED_STACK_KIB = 224 };
Status raise_short_stack(const char *operation, size_t left_kib);

// Programs, schedules and tiles live on the stack. This raises RecursionError unless they fit,
// which they may not on a thread with a small stack, or deep in a recursion through callbacks.
static inline Status require_stack(const char *operation) {
    size_t left_kib = stack_bytes_left() >> 10;
    return UNLIKELY(left_kib < NEEDED_STACK_KIB) ? raise_short_stack(operation, left_kib) : OK;
}
