#include "python/tensor_type.h"

#include "python/objects/tensor.h"
#include "python/protocols/element_count.h"
#include "python/protocols/slots.h"

#include <structmember.h>

// clang-format off
static const PyType_Slot *const slot_lists[] = {
    buffer_slots,
    constructor_slots,
    extraction_slots,
    lifetime_slots,
    operator_slots,
    subscript_slots,
};
// clang-format on

static PyMemberDef members[] = {
    {"__dictoffset__", T_PYSSIZET, offsetof(Tensor, dict), READONLY},
    {"__weaklistoffset__", T_PYSSIZET, offsetof(Tensor, weak_references), READONLY},
    {0},
};

static const char doc[] =
    "Tensor(data=..., dtype=None, place=None, stop_gradient=True, *, value=..., "
    "device=None, name=None, persistable=False, zero_copy=False)\n--\n\n"
    "An array of up to nine dimensions. The arguments are to_tensor's.";

// Tensor can be patched, and a `__new__` put on it could have `object.__new__` make a tensor with
// no storage. Python refuses that if a base that cannot be patched stands between them.
static Status make_base(PyObject **base) {
    PyType_Spec spec = {
        .name = "paddle_lite_mini._core._TensorBase",
        .basicsize = offsetof(Tensor, view) + sizeof(View),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_IMMUTABLETYPE |
                 Py_TPFLAGS_DISALLOW_INSTANTIATION,
        .slots = (PyType_Slot[]){{0}},
    };
    return own(PyType_FromSpec(&spec), base);
}

Status add_tensor_type(PyObject *module) {
    enum { MOST_ENTRIES = 96 }; // more than there are kinds of slot
    PyType_Slot slots[MOST_ENTRIES] = {{Py_tp_doc, (void *)doc},
                                       {Py_tp_members, members},
                                       {Py_tp_getset, (void *)tensor_properties}};
    int count = 3;
    for (int list = 0; list < COUNT_OF(slot_lists); list++)
        for (const PyType_Slot *slot = slot_lists[list]; slot->slot; slot++) slots[count++] = *slot;

    PyType_Spec spec = {
        .name = "paddle_lite_mini.Tensor",
        .basicsize = sizeof(Tensor),
        .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
        .slots = slots,
    };
    SCOPED_OBJECT(base);
    TRY(add_element_count_type(module));
    TRY(make_base(&base));
    tensor_type = (PyTypeObject *)PyType_FromSpecWithBases(&spec, base);
    return tensor_type ? check(PyModule_AddType(module, tensor_type)) : ALREADY_RAISED;
}
