#include "python/cpython/package.h"

Status find_in_package(const char *module, const char *name, PyObject **found) {
    SCOPED_OBJECT(path);
    SCOPED_OBJECT(imported);
    TRY(own(PyUnicode_FromFormat("paddle_lite_mini%s%s", *module ? "." : "", module), &path));
    TRY(own(PyImport_Import(path), &imported));
    return own(PyObject_GetAttrString(imported, name), found);
}

Status call_package(const char *module, const char *function, PyObject *const arguments[],
                    size_t count, PyObject **result) {
    SCOPED_OBJECT(callable);
    TRY(find_in_package(module, function, &callable));
    return own(PyObject_Vectorcall(callable, arguments, count, NULL), result);
}

Status warn_deprecated(const char *old_name, const char *replacement) {
    SCOPED_OBJECT(arguments);
    SCOPED_OBJECT(ignored);
    TRY(own(Py_BuildValue("ssi", old_name, replacement, 1), &arguments));
    return call_package("_support.deprecation", "warn_deprecated", &PyTuple_GET_ITEM(arguments, 0),
                        3, &ignored);
}

const char *package_folder(int index) {
    PyObject *path = PySys_GetObject("path");
    if (!path || !PyList_Check(path) || index >= PyList_GET_SIZE(path)) return NULL;
    const char *folder = PyUnicode_AsUTF8(PyList_GET_ITEM(path, index));
    if (!folder) PyErr_Clear();
    return folder ? folder : "";
}
