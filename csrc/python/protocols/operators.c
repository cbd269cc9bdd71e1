// Python's operators on tensors.
#include "python/protocols/slots.h"

#include "python/cpython/errors.h"
#include "python/functions/elementwise.h"
#include "python/functions/product.h"
#include "python/objects/tensor.h"
#include "python/parse/operands.h"

// NumPy's rule: a kind of array that opts out of ufuncs does the work itself.
static bool has_own_operators(PyObject *object) {
    if (is_tensor(object) || PyFloat_CheckExact(object) || PyLong_CheckExact(object) ||
        !PyArray_Check(object) || PyArray_CheckExact(object))
        return false;
    SCOPED_OBJECT(ufunc);
    if (own(PyObject_GetAttrString(object, "__array_ufunc__"), &ufunc) != OK) PyErr_Clear();
    return ufunc == Py_None;
}

static PyObject *binary(Op op, PyObject *a, PyObject *b, PyObject *target) {
    if (!is_operand(a) || !is_operand(b) || has_own_operators(b)) Py_RETURN_NOTIMPLEMENTED;
    return call_spec(&plain_ops[op], (PyObject *[]){a, b}, target);
}

// X(slot, op). The augmented form writes in place if the shape and dtype stay as they are.
#define FOR_EACH_BINARY(X)                                                                         \
    X(add, add)                                                                                    \
    X(subtract, subtract)                                                                          \
    X(multiply, multiply)                                                                          \
    X(true_divide, divide)                                                                         \
    X(floor_divide, floor_divide)                                                                  \
    X(remainder, remainder)                                                                        \
    X(and, bitwise_and)                                                                            \
    X(or, bitwise_or)                                                                              \
    X(xor, bitwise_xor)                                                                            \
    X(lshift, bitwise_left_shift)                                                                  \
    X(rshift, bitwise_right_shift)

#define DEFINE_BINARY(slot, op)                                                                    \
    static PyObject *plain_##slot(PyObject *a, PyObject *b) {                                      \
        return binary(OP_##op, a, b, NULL);                                                        \
    }                                                                                              \
    static PyObject *augmented_##slot(PyObject *a, PyObject *b) { return binary(OP_##op, a, b, a); }
FOR_EACH_BINARY(DEFINE_BINARY)

static PyObject *plain_power(PyObject *a, PyObject *b, PyObject *modulus) {
    return modulus == Py_None ? binary(OP_pow, a, b, NULL) : Py_NewRef(Py_NotImplemented);
}

static PyObject *augmented_power(PyObject *a, PyObject *b, PyObject *modulus) {
    return binary(OP_pow, a, b, a);
}

static PyObject *matrix_multiply(PyObject *x, PyObject *y) {
    if (!(is_tensor(x) || PyArray_Check(x)) || !(is_tensor(y) || PyArray_Check(y)) ||
        has_own_operators(y))
        Py_RETURN_NOTIMPLEMENTED;
    return call_spec(matmul_spec, (PyObject *[]){x, y, Py_False, Py_False}, NULL);
}

static PyObject *compare(PyObject *a, PyObject *b, int comparison) {
    static const Op ops[] = {
        [Py_LT] = OP_less_than, [Py_LE] = OP_less_equal,   [Py_EQ] = OP_equal,
        [Py_NE] = OP_not_equal, [Py_GT] = OP_greater_than, [Py_GE] = OP_greater_equal,
    };
    return binary(ops[comparison], a, b, NULL);
}

// By identity, since == is elementwise.
static Py_hash_t hash(PyObject *self) { return PyBaseObject_Type.tp_hash(self); }

static PyObject *negative(PyObject *x) { return call_spec(&plain_ops[OP_neg], &x, NULL); }
static PyObject *absolute(PyObject *x) { return call_spec(&plain_ops[OP_abs], &x, NULL); }
static PyObject *invert(PyObject *x) { return call_spec(&plain_ops[OP_bitwise_not], &x, NULL); }
static PyObject *positive(PyObject *x) { return Py_NewRef(x); }

#define BINARY_SLOTS(slot, op)                                                                     \
    {Py_nb_##slot, plain_##slot}, {Py_nb_inplace_##slot, augmented_##slot},

const PyType_Slot operator_slots[] = {
    {Py_nb_negative, negative},
    {Py_nb_positive, positive},
    {Py_nb_absolute, absolute},
    {Py_nb_invert, invert},
    {Py_nb_matrix_multiply, matrix_multiply},
    {Py_tp_richcompare, compare},
    {Py_tp_hash, hash},
    FOR_EACH_BINARY(BINARY_SLOTS) BINARY_SLOTS(power, pow){0},
};
