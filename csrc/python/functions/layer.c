// What nn.Layer needs from C.
#include "python/functions/lists.h"

#include "python/cpython/errors.h"

// A layer's parameters and sublayers are found by `__getattr__`. Before 3.12, Python words an
// AttributeError on the way to each such call, which takes longer than a small layer's arithmetic.
#if PY_VERSION_HEX < 0x030C0000

static PyObject *fallback_name;

static PyObject *get_attribute(PyObject *self, PyObject *name) {
    PyObject *found = _PyObject_GenericGetAttrWithDict(self, name, NULL, true);
    if (found || PyErr_Occurred()) return found;
    return PyObject_CallMethodOneArg(self, fallback_name, name);
}

// Python puts its own slot back if either method is assigned later.
static Status skip_attribute_errors(PyObject *kind) {
    SCOPED_OBJECT(own_lookup);
    SCOPED_OBJECT(usual_lookup);
    if (!fallback_name) TRY(own(PyUnicode_InternFromString("__getattr__"), &fallback_name));
    TRY(own(PyObject_GetAttrString(kind, "__getattribute__"), &own_lookup));
    TRY(own(PyObject_GetAttrString((PyObject *)&PyBaseObject_Type, "__getattribute__"),
            &usual_lookup));
    if (own_lookup == usual_lookup && PyObject_HasAttr(kind, fallback_name))
        ((PyTypeObject *)kind)->tp_getattro = get_attribute;
    return OK;
}

#else
static Status skip_attribute_errors(PyObject *kind) { return OK; }
#endif

static Status quicken_getattr(Call *call) {
    PyObject *kind = call->args[0];
    if (PyType_Check(kind)) return skip_attribute_errors(kind);
    return fail(TYPE_ERROR, "kind must be a class, not %s", type_name(kind));
}

const FunctionSpec layer_functions[] = {{"_quicken_getattr", "kind", quicken_getattr}, {0}};
