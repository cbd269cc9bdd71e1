#include "python/parse/numbers.h"

#include "python/cpython/errors.h"

#include <numpy/arrayscalars.h>

static bool is_python_number(PyObject *object) {
    return PyLong_Check(object) || PyFloat_Check(object) || PyComplex_Check(object);
}

ALWAYS_INLINE Status read_python_number(PyObject *object, Scalar *value) {
    if (PyLong_Check(object)) return read_python_int(object, value);
    if (PyFloat_Check(object)) {
        *value = real_scalar(PyFloat_AS_DOUBLE(object));
    } else {
        Py_complex parts = ((PyComplexObject *)object)->cval;
        *value = (Scalar){.kind = KIND_COMPLEX, .real = parts.real, .imag = parts.imag};
    }
    return OK;
}

Status read_number(PyObject *object, Scalar *value, bool *is_number) {
    *is_number = is_python_number(object);
    if (*is_number) return read_python_number(object, value);

    SCOPED_OBJECT(plain);
    if (PyArray_IsScalar(object, LongDouble))
        TRY(own(PyNumber_Float(object), &plain));
    else if (PyArray_IsScalar(object, Generic) && !PyArray_IsScalar(object, Datetime))
        TRY(own(PyObject_CallMethod(object, "item", NULL), &plain));
    *is_number = plain && is_python_number(plain);
    return *is_number ? read_python_number(plain, value) : OK;
}

Status scalar_to_object(Scalar value, PyObject **object) {
    switch (value.kind) {
    case KIND_BOOL: return own(PyBool_FromLong(value.integer != 0), object);
    case KIND_INT: return own(PyLong_FromLongLong(value.integer), object);
    case KIND_FLOAT: return own(PyFloat_FromDouble(value.real), object);
    default: return own(PyComplex_FromDoubles(value.real, value.imag), object);
    }
}

Status integers_to_list(const int64_t integers[], int count, PyObject **list) {
    SCOPED_OBJECT(built);
    TRY(own(PyList_New(count), &built));
    for (int i = 0; i < count; i++)
        TRY(own(PyLong_FromLongLong(integers[i]), &PyList_GET_ITEM(built, i)));
    *list = Py_NewRef(built);
    return OK;
}
