// The @ operator. The product itself is NumPy's, called from the package's Python half.
#include "python/everyday.h"

#include "python/tensor.h"

static PyObject *matrix_multiply(PyObject *x, PyObject *y) {
    if (!(is_tensor(x) || PyArray_Check(x)) || !(is_tensor(y) || PyArray_Check(y)))
        Py_RETURN_NOTIMPLEMENTED;
    PyObject *result;
    Status status = call_package("_products", "matmul", (PyObject *[]){x, y}, 2, &result);
    return status == OK ? result : raise_status("matmul", status);
}

const PyType_Slot product_slots[] = {{Py_nb_matrix_multiply, matrix_multiply}, {0}};
