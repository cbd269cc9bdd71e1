#include "python/place.h"

#include "python/arguments.h"
#include "python/function.h"

typedef struct {
    PyObject_HEAD
    Device *device;
} Place;

Device *default_device = &host_device;

static PyTypeObject *place_type, *cpu_place_type, *gpu_place_type;

bool is_place(PyObject *object) { return PyObject_TypeCheck(object, place_type); }

static Device *device_of(PyObject *place) { return ((Place *)place)->device; }

static Status find_device(const char *name, Device **device) {
    if (strcmp(name, "cpu") != 0) return fail(VALUE_ERROR, "there is no device '%.40s'", name);
    *device = &host_device;
    return OK;
}

static Status new_place(PyTypeObject *type, Device *device, PyObject **place) {
    TRY(own(type->tp_alloc(type, 0), place));
    ((Place *)*place)->device = device;
    return OK;
}

Status place_object(Device *device, PyObject **place) {
    return new_place(device == &host_device ? cpu_place_type : place_type, device, place);
}

Status parse_place(PyObject *object, Device **device) {
    if (object == Py_None) return OK;
    if (is_place(object)) {
        *device = device_of(object);
        return OK;
    }
    if (!PyUnicode_Check(object))
        return fail(TYPE_ERROR, "a device is a Place or a string, not %s", type_name(object));
    const char *name = PyUnicode_AsUTF8(object);
    return name ? find_device(name, device) : ALREADY_RAISED;
}

static PyObject *new_cpu_place(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {NULL};
    PyObject *place;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, ":CPUPlace", names)) return NULL;
    return new_place(type, &host_device, &place) == OK ? place : NULL;
}

static PyObject *new_gpu_place(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    static char *names[] = {"id", NULL};
    int index = 0;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|i:CUDAPlace", names, &index)) return NULL;
    char name[24];
    (void)snprintf(name, sizeof name, "gpu:%d", index);
    Device *device;
    PyObject *place;
    Status status = find_device(name, &device);
    if (status == OK) status = new_place(type, device, &place);
    return status == OK ? place : raise_status("CUDAPlace", status);
}

static PyObject *represent(PyObject *self) {
    return PyUnicode_FromFormat("Place(%s)", device_of(self)->name);
}

static PyObject *compare(PyObject *self, PyObject *other, int comparison) {
    if (!is_place(other) || (comparison != Py_EQ && comparison != Py_NE)) Py_RETURN_NOTIMPLEMENTED;
    return PyBool_FromLong((device_of(self) == device_of(other)) == (comparison == Py_EQ));
}

static Py_hash_t hash(PyObject *self) { return (Py_hash_t)((uintptr_t)device_of(self) >> 4); }

static PyObject *is_cpu_place(PyObject *self, PyObject *unused) {
    return PyBool_FromLong(device_of(self) == &host_device);
}

static PyObject *is_gpu_place(PyObject *self, PyObject *unused) {
    return PyBool_FromLong(strcmp(device_of(self)->kind, "gpu") == 0);
}

static PyMethodDef methods[] = {
    {"is_cpu_place", is_cpu_place, METH_NOARGS, "is_cpu_place($self)\n--\n\nWhether it is the CPU."},
    {"is_gpu_place", is_gpu_place, METH_NOARGS, "is_gpu_place($self)\n--\n\nWhether it is a GPU."},
    {0},
};

static PyType_Slot place_slots[] = {
    {Py_tp_doc, "A device."}, {Py_tp_repr, represent},  {Py_tp_richcompare, compare},
    {Py_tp_hash, hash},       {Py_tp_methods, methods}, {0},
};

static PyType_Slot cpu_place_slots[] = {
    {Py_tp_doc, "CPUPlace()\n--\n\nThe CPU."}, {Py_tp_new, new_cpu_place}, {0}};

static PyType_Slot gpu_place_slots[] = {
    {Py_tp_doc, "CUDAPlace(id=0)\n--\n\nA GPU, of any make."}, {Py_tp_new, new_gpu_place}, {0}};

static Status add_type(PyObject *module, const char *name, PyType_Slot slots[], PyTypeObject **type) {
    bool is_base = type == &place_type;
    unsigned flags = is_base ? Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION : 0;
    PyType_Spec spec = {name, sizeof(Place), 0, Py_TPFLAGS_DEFAULT | flags, slots};
    *type = (PyTypeObject *)PyType_FromSpecWithBases(&spec, is_base ? NULL : (PyObject *)place_type);
    return *type ? check(PyModule_AddType(module, *type)) : ALREADY_RAISED;
}

static Status as_place(Call *call) {
    Device *device = default_device;
    TRY(parse_place(call->args[0], &device));
    return place_object(device, &call->result);
}

static Status get_default_place(Call *call) { return place_object(default_device, &call->result); }
static Status set_default_place(Call *call) { return parse_place(call->args[0], &default_device); }

static const FunctionSpec functions[] = {
    {"_as_place", "x", as_place},
    {"_get_default_place", "", get_default_place},
    {"_set_default_place", "place", set_default_place},
    {0},
};

Status add_places(PyObject *module) {
    TRY(add_type(module, "paddle_lite_mini.Place", place_slots, &place_type));
    TRY(add_type(module, "paddle_lite_mini.CPUPlace", cpu_place_slots, &cpu_place_type));
    TRY(add_type(module, "paddle_lite_mini.CUDAPlace", gpu_place_slots, &gpu_place_type));
    return add_functions(module, functions);
}
