// What the Python half of fuse is built on.
#include "python/functions/lists.h"

#include "python/cpython/errors.h"
#include "python/objects/tensor.h"

static Status compute_results(Fusion *fusion, PyObject *results) {
    if (!PyTuple_Check(results)) return fail(TYPE_ERROR, "the results must be a tuple");
    View **views = PyMem_New(View *, (size_t)PyTuple_GET_SIZE(results));
    if (!views) return fail(MEMORY_ERROR, "cannot list the results");
    int64_t count = 0;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(results); i++)
        if (is_tensor(PyTuple_GET_ITEM(results, i)))
            views[count++] = tensor_view(PyTuple_GET_ITEM(results, i));
    Status status = fusion_compute(fusion, views, count);
    PyMem_Free((void *)views);
    return status == OK ? fusion_run_unused_checks(fusion) : status;
}

// _fusing(body, tracer): with a tracer, gives (body(), types were read, sizes were read).
// Without, body() gives a tuple, which is returned with its deferred tensors computed.
static Status fusing(Call *call) {
    Fusion fusion;
    SCOPED_OBJECT(results);
    TRY(fusion_begin(&fusion, call->args[1] == Py_None ? NULL : call->args[1]));
    Status status = own(PyObject_CallNoArgs(call->args[0]), &results);
    fusion_stop();
    if (status == OK && !fusion.tracer) status = compute_results(&fusion, results);
    fusion_release(&fusion);
    TRY(status);

    if (!fusion.tracer) return own(Py_NewRef(results), &call->result);
    if (fusion.reads_values && fusion.facts_read & SIZES)
        return refuse_to_fuse("it reads a shape after taking a size or an axis from a tensor");
    return own(Py_BuildValue("Oii", results, fusion.facts_read & TYPES, fusion.facts_read & SIZES),
               &call->result);
}

static Status is_fusing(Call *call) {
    return own(PyBool_FromLong(current_fusion() != NULL), &call->result);
}

static Status refuse_in_fuse(Call *call) {
    if (!current_fusion()) return OK;
    const char *name = PyUnicode_AsUTF8(call->args[0]);
    if (name) raise_status(name, refuse_to_fuse("it runs outside the fused pass"));
    return ALREADY_RAISED;
}

const FunctionSpec fusion_functions[] = {
    {"_fusing", "body, tracer=None", fusing},
    {"_is_fusing", "", is_fusing},
    {"_refuse_in_fuse", "name", refuse_in_fuse},
    {0},
};
