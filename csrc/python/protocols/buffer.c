// The buffer protocol and __array__.
#include "python/functions/lists.h"

#include "core/copy.h"
#include "python/cpython/errors.h"
#include "python/objects/numpy_bridge.h"
#include "python/parse/arguments.h"
#include "python/protocols/slots.h"

static bool has_flags(int flags, int wanted) { return (flags & wanted) == wanted; }

static bool has_requested_layout(PyArrayObject *array, int flags) {
    bool row_major = PyArray_IS_C_CONTIGUOUS(array), column_major = PyArray_IS_F_CONTIGUOUS(array);
    if (has_flags(flags, PyBUF_C_CONTIGUOUS) || !has_flags(flags, PyBUF_STRIDES)) return row_major;
    if (has_flags(flags, PyBUF_F_CONTIGUOUS)) return column_major;
    return !has_flags(flags, PyBUF_ANY_CONTIGUOUS) || row_major || column_major;
}

// The buffer belongs to an array over the storage, so it outlives a conversion of the tensor.
static Status get_buffer(PyObject *tensor, Py_buffer *buffer, int flags) {
    SCOPED_VIEW(view);
    SCOPED_OBJECT(array);
    TRY(parse_tensor(tensor, "self", &view));
    if (!view_is_on_host(&view))
        return fail(BUFFER_ERROR, "the tensor is on %s; call cpu() first",
                    view_device(&view)->name);
    if (view.dtype == DTYPE_BFLOAT16 || dtype_is_float8(view.dtype))
        return fail(BUFFER_ERROR, "there is no format for %s; cast the tensor, or use DLPack",
                    dtype_name(view.dtype));
    TRY(array_over_view(&view, true, &array));
    if (has_flags(flags, PyBUF_WRITABLE) && !PyArray_ISWRITEABLE((PyArrayObject *)array))
        return fail(BUFFER_ERROR, "the tensor is read-only");
    if (!has_requested_layout((PyArrayObject *)array, flags))
        return fail(BUFFER_ERROR, "the tensor is not contiguous; call contiguous() first");
    return check(PyObject_GetBuffer(array, buffer, flags));
}

static int get_buffer_slot(PyObject *tensor, Py_buffer *buffer, int flags) {
    Status status = get_buffer(tensor, buffer, flags);
    if (status == OK) return 0;
    buffer->obj = NULL;
    raise_status("buffer", status);
    return -1;
}

// Never called, as the buffer is the array's. Without this slot numpy.frombuffer would drop the
// buffer at once and hold only the tensor, whose memory `to` can free.
static void release_buffer_slot(PyObject *tensor, Py_buffer *buffer) {}

const PyType_Slot buffer_slots[] = {
    {Py_bf_getbuffer, get_buffer_slot},
    {Py_bf_releasebuffer, release_buffer_slot},
    {0},
};

static Status as_array(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(on_host);
    SCOPED_OBJECT(shared);
    CopyRule rule;
    TRY(parse_copy_rule(call->args[2], &rule));
    TRY(parse_tensor(call->args[0], "self", &x));
    if (view_is_on_host(&x)) {
        view_share(&on_host, &x);
    } else if (rule == COPY_NEVER) {
        return fail(VALUE_ERROR, "a tensor on %s needs a copy, but copy=False was given",
                    view_device(&x)->name);
    } else {
        TRY(view_copy(&on_host, &x, &host_device, x.dtype));
        rule = COPY_IF_NEEDED;
    }
    TRY(array_over_view(&on_host, false, &shared));

    PyArray_Descr *descr = NULL;
    if (!PyArray_DescrConverter2(call->args[1], &descr)) return ALREADY_RAISED;
    if (rule == COPY_NEVER && descr &&
        !PyArray_EquivTypes(descr, PyArray_DESCR((PyArrayObject *)shared))) {
        Py_DECREF(descr);
        return fail(VALUE_ERROR, "converting %s needs a copy, but copy=False was given",
                    dtype_name(x.dtype));
    }
    int flags = NPY_ARRAY_FORCECAST | (rule == COPY_ALWAYS ? NPY_ARRAY_ENSURECOPY : 0);
    return own(PyArray_FromAny(shared, descr, 0, 0, flags, NULL), &call->result);
}

const FunctionSpec buffer_functions[] = {
    {"__array__", "self, dtype=None, copy=None", as_array, ONLY_METHOD,
     "A NumPy array that shares the tensor's memory, unless a copy is needed or asked for."},
    {0},
};
