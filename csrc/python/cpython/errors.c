#include "python/cpython/errors.h"

#include "base/allocator.h"

static PyObject *axis_error, *fuse_error;

Status add_exceptions(PyObject *module) {
    SCOPED_OBJECT(exceptions);
    TRY(own(PyImport_ImportModule("numpy.exceptions"), &exceptions));
    TRY(own(PyObject_GetAttrString(exceptions, "AxisError"), &axis_error));
    TRY(own(PyErr_NewExceptionWithDoc("paddle_lite_mini.FuseError",
                                      "A function given to fuse does something that is no part "
                                      "of one elementwise pass.",
                                      PyExc_RuntimeError, NULL),
            &fuse_error));
    return check(PyModule_AddObjectRef(module, "FuseError", fuse_error));
}

static PyObject *exception_for(Status status) {
    switch (status) {
    case TYPE_ERROR: return PyExc_TypeError;
    case VALUE_ERROR: return PyExc_ValueError;
    case INDEX_ERROR: return PyExc_IndexError;
    case AXIS_ERROR: return axis_error;
    case OVERFLOW_ERROR: return PyExc_OverflowError;
    case ZERO_DIVISION_ERROR: return PyExc_ZeroDivisionError;
    case MEMORY_ERROR: return PyExc_MemoryError;
    case BUFFER_ERROR: return PyExc_BufferError;
    case NOT_IMPLEMENTED_ERROR: return PyExc_NotImplementedError;
    case FUSE_ERROR: return fuse_error;
    default: return PyExc_RuntimeError;
    }
}

PyObject *raise_status(const char *operation, Status status) {
    if (status == ALREADY_RAISED) return NULL;
    return PyErr_Format(exception_for(status), "%s: %s", operation, failure_message());
}

bool recover_memory(void) {
    if (!PyErr_ExceptionMatches(PyExc_MemoryError) || !memory_empty_cache()) return false;
    PyErr_Clear();
    return true;
}

Status raise_short_stack(const char *operation, size_t left_kib) {
    PyErr_Format(PyExc_RecursionError,
                 "%s: it needs %d KiB of stack, and this thread has %zu KiB left", operation,
                 NEEDED_STACK_KIB, left_kib);
    return ALREADY_RAISED;
}

ObjectText object_text(PyObject *object) {
    SCOPED_OBJECT(repr);
    const char *text = own(PyObject_Repr(object), &repr) == OK ? PyUnicode_AsUTF8(repr) : NULL;
    if (!text) PyErr_Clear();
    ObjectText result;
    (void)snprintf(result.text, sizeof result.text, "%s", text ? text : type_name(object));
    return result;
}
