#include "api/errors.h"

#include "python/cpython/package.h"

PlmError *error_from(const char *operation, Status status) {
    if (status == OK) return NULL;
    raise_status(operation, status);
    PyObject *exception;
    SCOPED_OBJECT(type);
    SCOPED_OBJECT(traceback);
    PyErr_Fetch(&type, &exception, &traceback);
    PyErr_NormalizeException(&type, &exception, &traceback);
    if (traceback) PyException_SetTraceback(exception, traceback);
    return (PlmError *)exception;
}

static PyObject *exception_for(PlmErrorKind kind) {
    switch (kind) {
    case PLM_TYPE_ERROR: return PyExc_TypeError;
    case PLM_VALUE_ERROR: return PyExc_ValueError;
    case PLM_INDEX_ERROR: return PyExc_IndexError;
    case PLM_MEMORY_ERROR: return PyExc_MemoryError;
    case PLM_NOT_IMPLEMENTED_ERROR: return PyExc_NotImplementedError;
    case PLM_OS_ERROR: return PyExc_OSError;
    case PLM_SYSTEM_ERROR: return PyExc_SystemError;
    default: return PyExc_RuntimeError;
    }
}

PlmError *api_new_error(PlmErrorKind kind, const char *message) {
    HOLD_LOCK();
    PyErr_Format(exception_for(kind), "%s", message); // which replaces what is not UTF-8
    return error_from("new_error", ALREADY_RAISED);
}

void api_error_text(const PlmError *error, char *buffer, size_t size) {
    HOLD_LOCK();
    SCOPED_OBJECT(message);
    PyObject *exception = (PyObject *)error;
    const char *text =
        own(PyObject_Str(exception), &message) == OK ? PyUnicode_AsUTF8(message) : NULL;
    if (!text) PyErr_Clear();
    (void)snprintf(buffer, size, "%s", text ? text : type_name(exception));
}

PyObject *api_raise_error(PlmError *error) {
    PyObject *exception = (PyObject *)error;
    PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_DECREF(exception);
    return NULL;
}

void api_release_error(PlmError *error) {
    if (!error || !Py_IsInitialized()) return;
    HOLD_LOCK();
    Py_DECREF((PyObject *)error);
}

PlmError *api_warn_deprecated(const char *old_name, const char *replacement) {
    RETURN_OUTCOME("warn_deprecated", warn_deprecated(old_name, replacement));
}
