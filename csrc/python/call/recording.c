#include "python/call/recording.h"

#include "python/call/signature.h"
#include "python/cpython/errors.h"
#include "python/objects/tensor.h"

typedef struct {
    const FunctionSpec *spec;
    Mismatch mismatch;
    int count;
} Recorded;

static const char capsule_name[] = "paddle_lite_mini.recorded";

static void release_recorded(PyObject *capsule) {
    PyMem_Free(PyCapsule_GetPointer(capsule, capsule_name));
}

// Takes the function's arguments, and then the target or None.
static PyObject *repeat(PyObject *capsule, PyObject *const args[], Py_ssize_t count) {
    const Recorded *recorded = PyCapsule_GetPointer(capsule, capsule_name);
    if (count != recorded->count + 1)
        return raise_status("fuse", fail(TYPE_ERROR, "a recorded call has the wrong arguments"));
    PyObject *target = is_tensor(args[count - 1]) ? args[count - 1] : NULL;
    return invoke(recorded->spec->name, recorded->spec, args, target, recorded->mismatch);
}

static Status make_repeater(Recorded recorded, PyObject **repeater) {
    static PyMethodDef definition = {"repeat", (PyCFunction)(void (*)(void))repeat, METH_FASTCALL};
    Recorded *kept = PyMem_Malloc(sizeof *kept);
    if (!kept) return fail(MEMORY_ERROR, "cannot record a call");
    *kept = recorded;
    SCOPED_OBJECT(capsule);
    if (own(PyCapsule_New(kept, capsule_name, release_recorded), &capsule) != OK) {
        PyMem_Free(kept);
        return ALREADY_RAISED;
    }
    return own(PyCFunction_New(&definition, capsule), repeater);
}

static Status count_parameters(const FunctionSpec *spec, int *count) {
    Signature signature;
    Status status = parse_signature(spec->signature, &signature);
    *count = signature.count;
    release_signature(&signature);
    return status;
}

Status record_call(Fusion *fusion, const Call *call, Mismatch mismatch) {
    if (!fusion->tracer) return OK;
    int count;
    SCOPED_OBJECT(repeater);
    SCOPED_OBJECT(args);
    SCOPED_OBJECT(ignored);
    TRY(count_parameters(call->spec, &count));
    TRY(make_repeater((Recorded){call->spec, mismatch, count}, &repeater));
    TRY(own(PyTuple_New(count + 1), &args));
    for (int i = 0; i < count; i++) PyTuple_SET_ITEM(args, i, Py_NewRef(call->args[i]));
    PyTuple_SET_ITEM(args, count, Py_NewRef(call->target ? call->target : Py_None));
    return own(PyObject_CallFunctionObjArgs(fusion->tracer, repeater, args, call->result, NULL),
               &ignored);
}
