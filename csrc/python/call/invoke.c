// Runs a function's implementation, and sees that the result ends up where the caller wants it.
#include "python/call/function.h"

#include "core/copy.h"
#include "python/call/recording.h"
#include "python/cpython/errors.h"
#include "python/objects/tensor.h"

Status deliver(PyObject *result, PyObject *target, Mismatch mismatch) {
    bool is_shared = Py_REFCNT(result) > 1 || tensor_view(result)->storage->references > 1;
    SCOPED_VIEW(from);
    SCOPED_VIEW(to);
    view_share(&from, tensor_view(result));
    view_share(&to, tensor_view(target));
    bool same_shape = shapes_equal(&to.shape, &from.shape);
    if (mismatch == KEEP_SHAPE && !same_shape)
        return fail(VALUE_ERROR, "a result of shape %s does not fit in place in shape %s",
                    shape_text(&from.shape).text, shape_text(&to.shape).text);

    // A deferred tensor has no memory. A target gains some if the call also uses it as an index.
    if (mismatch != ALWAYS_REPLACE && !is_deferred(&to) && !is_deferred(&from)) {
        if (same_shape && to.dtype == from.dtype) return view_assign(&to, &from);
        if (is_shared || view_device(&from) != view_device(&to)) {
            SCOPED_VIEW(copy);
            TRY(view_copy(&copy, &from, view_device(&to), from.dtype));
            tensor_rebind(target, &copy);
            return OK;
        }
    }
    tensor_rebind(target, &from);
    return OK;
}

static bool fits_in_memory(const View *result, const View *target) {
    return view_matches(target, view_device(result), result->dtype, &result->shape) &&
           view_check_writable(target) == OK;
}

static inline Status run_and_deliver(Call *call, Mismatch mismatch) {
    TRY(call->spec->run(call));
    if (!call->result) call->result = Py_NewRef(Py_None);
    if (!call->target || call->target == call->result || !is_tensor(call->result)) return OK;
    if (mismatch == RETURN_IT &&
        !fits_in_memory(tensor_view(call->result), tensor_view(call->target)))
        return OK;
    TRY(deliver(call->result, call->target, mismatch));
    Py_SETREF(call->result, Py_NewRef(call->target));
    return OK;
}

static Status run_in_fusion(Fusion *fusion, Call *call, Mismatch mismatch) {
    if (call->target && !is_deferred(tensor_view(call->target)))
        return refuse_to_fuse("it changes an argument or a captured tensor in place");
    if (call->target && !(call->spec->flags & FUSABLE))
        return refuse_to_fuse("it writes to a tensor outside the fused pass");
    // A call made within another, as by an argument's __index__, is repeated along with that one.
    if (fusion->is_inside_call || !(call->spec->flags & FUSABLE))
        return run_and_deliver(call, mismatch);
    fusion->is_inside_call = true;
    Status status = run_and_deliver(call, mismatch);
    fusion->is_inside_call = false;
    return status == OK ? record_call(fusion, call, mismatch) : status;
}

PyObject *invoke(const char *name, const FunctionSpec *spec, PyObject *const args[],
                 PyObject *target, Mismatch mismatch) {
    if (require_stack(name) != OK) return NULL;
    Call call = {spec, args, target, NULL};
    Fusion *fusion = current_fusion();
    Status status = UNLIKELY(fusion) ? run_in_fusion(fusion, &call, mismatch)
                                     : run_and_deliver(&call, mismatch);
    if (status == OK) return call.result;
    Py_XDECREF(call.result);
    return raise_status(name, status);
}
