#include "python/cpython/package.h"

Status call_package(const char *module, const char *function, PyObject *const arguments[],
                    size_t count, PyObject **result) {
    SCOPED_OBJECT(name);
    SCOPED_OBJECT(imported);
    SCOPED_OBJECT(callable);
    TRY(own(PyUnicode_FromFormat("paddle_lite_mini%s%s", *module ? "." : "", module), &name));
    TRY(own(PyImport_Import(name), &imported));
    TRY(own(PyObject_GetAttrString(imported, function), &callable));
    return own(PyObject_Vectorcall(callable, arguments, count, NULL), result);
}
