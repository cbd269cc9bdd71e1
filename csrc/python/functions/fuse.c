// Runs a function with its ops deferred, and then computes the tensors that outlive it.
#include "python/functions/lists.h"

#include "python/call/fused_call.h"
#include "python/cpython/errors.h"
#include "python/objects/tensor.h"

// An exception that is set aside while other work is done.
typedef struct {
    PyObject *type, *value, *traceback;
} Exception;

static Exception take_exception(void) {
    Exception taken;
    PyErr_Fetch(&taken.type, &taken.value, &taken.traceback);
    return taken;
}

static Status raise_again(const Exception *taken) {
    PyErr_Restore(Py_NewRef(taken->type), Py_XNewRef(taken->value), Py_XNewRef(taken->traceback));
    return ALREADY_RAISED;
}

static void drop_exception(Exception *taken) {
    Py_XDECREF(taken->type);
    Py_XDECREF(taken->value);
    Py_XDECREF(taken->traceback);
}

#define SCOPED_EXCEPTION(name)                                                                     \
    Exception name __attribute__((cleanup(drop_exception))) = take_exception()

// A tensor that only the list refers to was an intermediate value.
static Status compute_survivors(FusedCall *fused) {
    Py_ssize_t listed = PyList_GET_SIZE(fused->deferred);
    View **views = PyMem_New(View *, (size_t)listed);
    if (!views) return fail(MEMORY_ERROR, "cannot list the results");
    int64_t count = 0;
    for (Py_ssize_t i = 0; i < listed; i++) {
        PyObject *tensor = PyList_GET_ITEM(fused->deferred, i);
        if (Py_REFCNT(tensor) > 1) views[count++] = tensor_view(tensor);
    }
    Status status = fusion_compute(&fused->fusion, views, count);
    PyMem_Free((void *)views);
    return status == OK ? fusion_run_unused_checks(&fused->fusion) : status;
}

static Status run_plain(const Call *call, PyObject **result) {
    return own(PyObject_Call(call->args[0], call->args[1], call->args[2]), result);
}

// What the function stored before it raised an error of its own is computed too.
static Status run_fused(const Call *call, FusedCall *fused, PyObject **result) {
    (void)run_plain(call, result);
    fusion_stop();
    SCOPED_EXCEPTION(own_error);
    Status status = compute_survivors(fused);
    if (own_error.type) return raise_again(&own_error);
    if (status != OK) raise_status("fuse", status);
    return status == OK ? OK : ALREADY_RAISED;
}

// One pass meets faults in another order, does not know their place, and finds them too late for
// the function to handle. So the plain function decides, provided that it meets a fault as well.
static Status run_after_fault(Call *call) {
    SCOPED_EXCEPTION(first);
    unsigned before = faults_raised;
    Status status = run_plain(call, &call->result);
    return first.type && faults_raised == before ? raise_again(&first) : status;
}

static Status call_fused(Call *call) {
    if (!PyTuple_Check(call->args[1]) || !PyDict_Check(call->args[2]))
        return fail(TYPE_ERROR, "the arguments must be a tuple and a dict");
    if (current_fusion()) return run_plain(call, &call->result);

    FusedCall fused;
    SCOPED_OBJECT(deferred);
    TRY(own(PyList_New(0), &deferred));
    fused.deferred = deferred;
    TRY(fusion_begin(&fused.fusion));
    Status status = run_fused(call, &fused, &call->result);
    fusion_release(&fused.fusion);
    bool is_interrupted = status != OK && !PyErr_ExceptionMatches(PyExc_Exception);
    if (!fused.fusion.has_fault || is_interrupted) return status;
    Py_CLEAR(call->result);
    return run_after_fault(call);
}

static Status refuse_in_fuse(Call *call) {
    if (!current_fusion()) return OK;
    const char *name = PyUnicode_AsUTF8(call->args[0]);
    if (name) raise_status(name, refuse_to_fuse("it runs outside the fused pass"));
    return ALREADY_RAISED;
}

const FunctionSpec fusion_functions[] = {
    {"_call_fused", "function, args, kwargs", call_fused, RUNS_ONCE},
    {"_refuse_in_fuse", "name", refuse_in_fuse},
    {0},
};
