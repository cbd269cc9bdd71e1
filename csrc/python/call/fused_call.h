// The call of a fused function that a thread is in.
#pragma once

#include "python/objects/tensor.h"

#include "functions/fusion.h"
#include "python/cpython/errors.h"

typedef struct {
    Fusion fusion;      // first, so that the thread's Fusion is a FusedCall
    PyObject *deferred; // a list of the tensors that its ops have returned
} FusedCall;

// Lists a new deferred tensor, so that it is computed if it outlives the function. One that is
// listed already has a second reference.
static inline Status note_result(Fusion *fusion, PyObject *result) {
    if (!is_tensor(result) || !is_deferred(tensor_view(result)) || Py_REFCNT(result) > 1) return OK;
    return check(PyList_Append(((FusedCall *)fusion)->deferred, result));
}

// How many bad indices and divisors this thread's calls have raised.
extern _Thread_local unsigned faults_raised;
