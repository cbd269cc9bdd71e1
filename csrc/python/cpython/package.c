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

const char *package_folder(int index) {
    PyObject *path = PySys_GetObject("path");
    if (!path || !PyList_Check(path) || index >= PyList_GET_SIZE(path)) return NULL;
    const char *folder = PyUnicode_AsUTF8(PyList_GET_ITEM(path, index));
    if (!folder) PyErr_Clear();
    return folder ? folder : "";
}
