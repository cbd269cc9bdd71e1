#include "python/objects/dtype.h"

#include "python/cpython/errors.h"
#include "python/call/function.h"
#include "python/objects/numpy_bridge.h"

typedef struct {
    PyObject_HEAD
    DType dtype;
} DTypeObject;

DType default_dtype = DTYPE_FLOAT32;

static PyTypeObject *dtype_type;
static PyObject *objects[DTYPE_COUNT], *names[DTYPE_COUNT];

PyObject *dtype_object(DType dtype) { return objects[dtype]; }

bool dtype_from_name(const char *name, DType *dtype) {
    static const struct {
        const char *name;
        DType dtype;
    } other_names[] = {
        {"float", DTYPE_FLOAT64}, {"double", DTYPE_FLOAT64},
        {"half", DTYPE_FLOAT16},  {"int", DTYPE_INT64},
        {"long", DTYPE_INT64},    {"uint16", DTYPE_BFLOAT16}}; // Paddle's older name for it
    if (strncmp(name, "paddle.", strlen("paddle.")) == 0) name += strlen("paddle.");
    for (DType candidate = 0; candidate < DTYPE_COUNT; candidate++) {
        if (strcmp(name, dtype_name(candidate)) != 0) continue;
        *dtype = candidate;
        return true;
    }
    for (int i = 0; i < COUNT_OF(other_names); i++) {
        if (strcmp(name, other_names[i].name) != 0) continue;
        *dtype = other_names[i].dtype;
        return true;
    }
    return false;
}

static Status parse_dtype_name(PyObject *name, DType *dtype) {
    // A name written in a program is interned, as ours are.
    for (DType candidate = 0; candidate < DTYPE_COUNT; candidate++) {
        if (name != names[candidate]) continue;
        *dtype = candidate;
        return OK;
    }
    Py_ssize_t length;
    const char *text = PyUnicode_AsUTF8AndSize(name, &length);
    if (text && strlen(text) == (size_t)length && dtype_from_name(text, dtype)) return OK;
    PyErr_Clear();
    return fail(TYPE_ERROR, "%s is not the name of a dtype", object_text(name).text);
}

Status parse_dtype(PyObject *object, DType *dtype) {
    if (Py_IS_TYPE(object, dtype_type)) {
        *dtype = ((DTypeObject *)object)->dtype;
        return OK;
    }
    if (PyUnicode_Check(object)) return parse_dtype_name(object, dtype);
    PyArray_Descr *descr = NULL;
    if ((PyType_Check(object) || PyArray_DescrCheck(object)) &&
        !PyArray_DescrConverter(object, &descr))
        PyErr_Clear();
    bool is_known = descr && dtype_from_descr(descr, dtype);
    Py_XDECREF(descr);
    return is_known ? OK
                    : fail(TYPE_ERROR, "%s is not a supported dtype", object_text(object).text);
}

Status parse_optional_dtype(PyObject *object, DType *dtype) {
    return object == Py_None ? OK : parse_dtype(object, dtype);
}

static PyObject *represent(PyObject *self) {
    return PyUnicode_FromFormat("paddle.%s", dtype_name(((DTypeObject *)self)->dtype));
}

static PyObject *get_name(PyObject *self, void *closure) {
    return PyObject_CallMethod(names[((DTypeObject *)self)->dtype], "upper", NULL);
}

static PyGetSetDef properties[] = {{"name", get_name, NULL, "The name in capitals."}, {0}};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The type of a tensor's elements."},
    {Py_tp_repr, represent},
    {Py_tp_getset, properties},
    {0},
};

static PyType_Spec spec = {
    .name = "paddle_lite_mini.dtype",
    .basicsize = sizeof(DTypeObject),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = slots,
};

static Status get_default_dtype(Call *call) {
    call->result = Py_NewRef(names[default_dtype]);
    return OK;
}

static Status set_default_dtype(Call *call) {
    DType dtype;
    TRY(parse_dtype(call->args[0], &dtype));
    if (dtype_kind(dtype) != KIND_FLOAT || dtype_is_float8(dtype))
        return fail(TYPE_ERROR, "the default must be float16, bfloat16, float32 or float64, not %s",
                    dtype_name(dtype));
    default_dtype = dtype;
    return OK;
}

static Status as_dtype(Call *call) {
    DType dtype;
    TRY(parse_dtype(call->args[0], &dtype));
    call->result = Py_NewRef(objects[dtype]);
    return OK;
}

static const FunctionSpec functions[] = {
    {"get_default_dtype", "", get_default_dtype, 0, "The name of the dtype that floats become."},
    {"set_default_dtype", "d", set_default_dtype, 0, "Sets the dtype that floats become."},
    {"_as_dtype", "x", as_dtype},
    {0},
};

Status add_dtypes(PyObject *module) {
    dtype_type = (PyTypeObject *)PyType_FromSpec(&spec);
    if (!dtype_type) return ALREADY_RAISED;
    TRY(check(PyModule_AddType(module, dtype_type)));
    for (DType dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        TRY(own(PyUnicode_InternFromString(dtype_name(dtype)), &names[dtype]));
        TRY(own(PyType_GenericAlloc(dtype_type, 0), &objects[dtype]));
        ((DTypeObject *)objects[dtype])->dtype = dtype;
        TRY(check(PyModule_AddObjectRef(module, dtype_name(dtype), objects[dtype])));
    }
    return add_functions(module, functions);
}
