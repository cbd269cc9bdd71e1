// Runs a function's implementation, and sees that the result ends up where the caller wants it.
#include "python/call/function.h"

#include "core/copy.h"
#include "python/cpython/errors.h"
#include "python/call/fusion.h"
#include "python/objects/tensor.h"

static Status deliver(Call *call, Mismatch mismatch) {
    SCOPED_VIEW(target);
    SCOPED_VIEW(result);
    view_share(&target, tensor_view(call->target));
    view_share(&result, tensor_view(call->result));
    if (mismatch == KEEP_SHAPE && !shapes_equal(&target.shape, &result.shape))
        return fail(VALUE_ERROR, "a result of shape %s does not fit in place in shape %s",
                    shape_text(&result.shape).text, shape_text(&target.shape).text);

    bool matches = mismatch != ALWAYS_REPLACE &&
                   view_matches(&target, view_device(&result), result.dtype, &result.shape);
    if (mismatch == RETURN_IT && !(matches && view_check_writable(&target) == OK)) return OK;
    // A deferred tensor has no memory. A target gains some if the call also uses it as an index.
    if (matches && !is_deferred(&target) && !is_deferred(&result))
        TRY(view_assign(&target, &result));
    else
        tensor_rebind(call->target, &result);
    Py_SETREF(call->result, Py_NewRef(call->target));
    return OK;
}

static inline Status run_and_deliver(Call *call, Mismatch mismatch) {
    TRY(call->spec->run(call));
    if (!call->result) call->result = Py_NewRef(Py_None);
    if (call->target && call->target != call->result && is_tensor(call->result))
        return deliver(call, mismatch);
    return OK;
}

static Status run_in_fusion(Fusion *fusion, Call *call, Mismatch mismatch) {
    if (call->target && !is_deferred(tensor_view(call->target)))
        return refuse_to_fuse("it changes an argument or a captured tensor in place");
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
