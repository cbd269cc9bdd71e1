#include "python/protocols/element_count.h"

#include "python/cpython/errors.h"
#include "python/cpython/package.h"
#include "python/parse/arguments.h"
#include "python/parse/numbers.h"

typedef struct {
    PyLongObject number;
    int64_t more_digits[2]; // an int's digits run on past its struct
    Shape shape;
} ElementCount;

static PyTypeObject *count_type;

Status element_count_of(Shape shape, PyObject **count) {
    SCOPED_OBJECT(number);
    SCOPED_OBJECT(arguments);
    TRY(own(PyLong_FromLongLong(shape_count(&shape)), &number));
    TRY(own(PyTuple_Pack(1, number), &arguments));
    TRY(own(PyLong_Type.tp_new(count_type, arguments, NULL), count));
    ((ElementCount *)*count)->shape = shape;
    return OK;
}

static Status read_sizes(const Shape *shape, PyObject *dim, PyObject **result) {
    if (dim == Py_None) {
        SCOPED_OBJECT(sizes);
        TRY(integers_to_list(shape->sizes, shape->rank, &sizes));
        return call_package("_support.size", "Size", &sizes, 1, result);
    }
    int axis;
    TRY(parse_axis(dim, shape->rank, &axis));
    return own(PyLong_FromLongLong(shape->sizes[axis]), result);
}

static PyObject *call_count(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"dim", NULL};
    PyObject *dim = Py_None, *result;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:size", names, &dim)) return NULL;
    Status status = read_sizes(&((ElementCount *)self)->shape, dim, &result);
    return status == OK ? result : raise_status("size", status);
}

static PyObject *reduce_to_int(PyObject *self, PyObject *unused) {
    return Py_BuildValue("O(L)", &PyLong_Type, PyLong_AsLongLong(self));
}

static PyObject *call_ufunc(PyObject *self, PyObject *args, PyObject *keywords) {
    PyObject *arguments[] = {args, keywords ? keywords : Py_None}, *result;
    Status status = call_package("_support.size", "ufunc_of_plain_ints", arguments, 2, &result);
    return status == OK ? result : raise_status("size", status);
}

static PyMethodDef methods[] = {
    {"__reduce__", reduce_to_int, METH_NOARGS},
    {"__array_ufunc__", (PyCFunction)(void (*)(void))call_ufunc, METH_VARARGS | METH_KEYWORDS},
    {0},
};

Status add_element_count_type(PyObject *module) {
    PyType_Spec spec = {
        .name = "paddle_lite_mini._core._ElementCount",
        .basicsize = sizeof(ElementCount),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
        .slots = (PyType_Slot[]){{Py_tp_call, call_count}, {Py_tp_methods, methods}, {0}},
    };
    count_type = (PyTypeObject *)PyType_FromSpecWithBases(&spec, (PyObject *)&PyLong_Type);
    return count_type ? check(PyModule_AddType(module, count_type)) : ALREADY_RAISED;
}
