// The way into the interpreter from a caller of the C API, and the way back with a failure.
#pragma once

#include "python/cpython/errors.h"

#include <paddle_lite_mini.h>

static inline void restore_lock(const PyGILState_STATE *state) { PyGILState_Release(*state); }

// Holds the interpreter's lock until the end of the block.
#define HOLD_LOCK()                                                                                \
    PyGILState_STATE lock_ __attribute__((cleanup(restore_lock), unused)) = PyGILState_Ensure()

// Null for OK. A PlmError is the exception itself, taken out of the thread's state, because that
// state ends with the call on a thread that Python did not start.
PlmError *error_from(const char *operation, Status status);

// The whole body of an API function that `work` does under the lock.
#define RETURN_OUTCOME(operation, work)                                                            \
    HOLD_LOCK();                                                                                   \
    return error_from(operation, require_stack(operation) == OK ? (work) : ALREADY_RAISED)

PlmError *api_new_error(PlmErrorKind kind, const char *message);
void api_error_text(const PlmError *error, char *buffer, size_t size);
PyObject *api_raise_error(PlmError *error);
void api_release_error(PlmError *error);
PlmError *api_warn_deprecated(const char *old_name, const char *replacement);
