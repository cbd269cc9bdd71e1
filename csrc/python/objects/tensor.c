// How tensors are made and destroyed.
#include "python/objects/tensor.h"

#include "core/copy.h"

PyTypeObject *tensor_type;

// Dead tensors of the exact type, kept to spare the next ones the interpreter's allocator.
#ifdef Py_GIL_DISABLED
enum { KEEPS_SPARES = false };
#else
enum { KEEPS_SPARES = RECYCLE_MEMORY };
#endif
static Tensor *spares[64];
static int spare_count;

Status tensor_wrap_as(PyTypeObject *type, View *view, PyObject **result) {
    if (type == tensor_type && spare_count) {
        *result = PyObject_Init((PyObject *)spares[--spare_count], type);
        view_move(tensor_view(*result), view);
        PyObject_GC_Track(*result);
    } else {
        TRY(own(type->tp_alloc(type, 0), result));
        view_move(tensor_view(*result), view);
    }
    ((Tensor *)*result)->stop_gradient = true;
    return OK;
}

Status tensor_wrap(View *view, PyObject **tensor) {
    return tensor_wrap_as(tensor_type, view, tensor);
}

Status tensor_share(const View *view, PyObject **tensor) {
    SCOPED_VIEW(shared);
    view_share(&shared, view);
    return tensor_wrap(&shared, tensor);
}

Status tensor_copy(const View *view, PyObject **tensor) {
    SCOPED_VIEW(copy);
    TRY(view_copy(&copy, view, view_device(view), view->dtype));
    return tensor_wrap(&copy, tensor);
}

void tensor_rebind(PyObject *tensor, View *view) { view_replace(tensor_view(tensor), view); }

static int traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((Tensor *)self)->dict);
    return 0;
}

static int clear(PyObject *self) {
    Py_CLEAR(((Tensor *)self)->dict);
    return 0;
}

static void deallocate(PyObject *self) {
    Tensor *tensor = (Tensor *)self;
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    if (tensor->weak_references) PyObject_ClearWeakRefs(self);
    Py_CLEAR(tensor->dict);
    Py_CLEAR(tensor->name);
    view_release(&tensor->view);
    if (KEEPS_SPARES && type == tensor_type && spare_count < COUNT_OF(spares))
        spares[spare_count++] = tensor;
    else
        type->tp_free(self);
    Py_DECREF(type);
}

const PyType_Slot lifetime_slots[] = {
    {Py_tp_traverse, traverse},
    {Py_tp_clear, clear},
    {Py_tp_dealloc, deallocate},
    {0},
};
