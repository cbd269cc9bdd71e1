#include "python/objects/numpy_bridge.h"

// For the dtypes that NumPy lacks, the unsigned integer of their size.
static const int type_numbers[DTYPE_COUNT] = {
    [DTYPE_BOOL] = NPY_BOOL,           [DTYPE_UINT8] = NPY_UINT8,
    [DTYPE_INT8] = NPY_INT8,           [DTYPE_INT16] = NPY_INT16,
    [DTYPE_INT32] = NPY_INT32,         [DTYPE_INT64] = NPY_INT64,
    [DTYPE_FLOAT8_E4M3FN] = NPY_UINT8, [DTYPE_FLOAT8_E5M2] = NPY_UINT8,
    [DTYPE_FLOAT16] = NPY_FLOAT16,     [DTYPE_BFLOAT16] = NPY_UINT16,
    [DTYPE_FLOAT32] = NPY_FLOAT32,     [DTYPE_FLOAT64] = NPY_FLOAT64,
    [DTYPE_COMPLEX64] = NPY_COMPLEX64, [DTYPE_COMPLEX128] = NPY_COMPLEX128,
};

static bool needs_ml_dtypes(DType dtype) {
    return dtype == DTYPE_BFLOAT16 || dtype_is_float8(dtype);
}

bool dtype_from_descr(PyArray_Descr *descr, DType *dtype) {
    if (PyTypeNum_ISUSERDEF(descr->type_num)) {
        const char *dot = strrchr(descr->typeobj->tp_name, '.');
        return dtype_from_name(dot ? dot + 1 : descr->typeobj->tp_name, dtype) &&
               needs_ml_dtypes(*dtype) && PyDataType_ELSIZE(descr) == dtype_size(*dtype);
    }
    // By kind and size, since which of int, long and long long have 64 bits varies with the system.
    static const char letters[KIND_COUNT] = {'b', 'i', 'f', 'c'};
    if (!PyTypeNum_ISNUMBER(descr->type_num)) return false;
    int64_t size = PyDataType_ELSIZE(descr);
    for (DType candidate = 0; candidate < DTYPE_COUNT; candidate++) {
        if (size != dtype_size(candidate)) continue;
        int letter = candidate == DTYPE_UINT8 ? 'u' : letters[dtype_kind(candidate)];
        if (descr->kind != letter || needs_ml_dtypes(candidate)) continue;
        *dtype = candidate;
        return true;
    }
    return false;
}

static Status descr_for(DType dtype, bool raw, PyArray_Descr **descr) {
    if (raw || !needs_ml_dtypes(dtype)) {
        *descr = PyArray_DescrFromType(type_numbers[dtype]);
        return *descr ? OK : ALREADY_RAISED;
    }
    SCOPED_OBJECT(module);
    SCOPED_OBJECT(type);
    if (own(PyImport_ImportModule("ml_dtypes"), &module) != OK) {
        if (PyErr_ExceptionMatches(PyExc_ImportError))
            PyErr_Format(PyExc_ModuleNotFoundError,
                         "NumPy has no %s without ml_dtypes: install paddle_lite_mini[ml-dtypes], "
                         "or cast the tensor to float32 first",
                         dtype_name(dtype));
        return ALREADY_RAISED;
    }
    TRY(own(PyObject_GetAttrString(module, dtype_name(dtype)), &type));
    return PyArray_DescrConverter(type, descr) ? OK : ALREADY_RAISED;
}

static const char capsule_name[] = "paddle_lite_mini.storage";

static void release_capsule(PyObject *capsule) {
    storage_release(PyCapsule_GetPointer(capsule, capsule_name));
}

Status array_over_view(const View *view, bool raw, PyObject **array) {
    SCOPED_OBJECT(keeper);
    SCOPED_OBJECT(made);
    TRY(own(PyCapsule_New(view->storage, capsule_name, release_capsule), &keeper));
    storage_retain(view->storage);

    npy_intp sizes[MAX_RANK], strides[MAX_RANK];
    for (int axis = 0; axis < view->shape.rank; axis++) {
        sizes[axis] = view->shape.sizes[axis];
        strides[axis] = view->strides[axis] * dtype_size(view->dtype);
    }
    PyArray_Descr *descr;
    TRY(descr_for(view->dtype, raw, &descr));
    int flags = view->storage->read_only ? 0 : NPY_ARRAY_WRITEABLE;
    TRY(own(PyArray_NewFromDescr(&PyArray_Type, descr, view->shape.rank, sizes, strides,
                                 view_data(view), flags, NULL),
            &made));
    TRY(check(PyArray_SetBaseObject((PyArrayObject *)made, Py_NewRef(keeper))));
    *array = Py_NewRef(made);
    return OK;
}

static bool is_viewable(PyArrayObject *array, DType dtype) {
    for (int axis = 0; axis < PyArray_NDIM(array); axis++)
        if (PyArray_STRIDE(array, axis) % dtype_size(dtype) && PyArray_DIM(array, axis) > 1)
            return false;
    return PyArray_ISNOTSWAPPED(array) &&
           (uintptr_t)PyArray_DATA(array) % (size_t)dtype_size(dtype_real_part(dtype)) == 0;
}

static void release_array(void *array) { Py_DECREF((PyObject *)array); }

Status view_over_array(PyArrayObject *array, DType dtype, View *view) {
    if (PyArray_NDIM(array) > MAX_RANK)
        return fail(VALUE_ERROR, "a tensor has at most %d dimensions, not %d", MAX_RANK,
                    PyArray_NDIM(array));
    SCOPED_OBJECT(owner);
    if (is_viewable(array, dtype)) {
        owner = Py_NewRef(array);
    } else {
        PyArray_Descr *native = PyArray_DescrNewByteorder(PyArray_DESCR(array), NPY_NATIVE);
        if (!native) return ALREADY_RAISED;
        // A plain ndarray, since a subclass's hooks could change the copy's rank or type.
        int flags = NPY_ARRAY_DEFAULT | NPY_ARRAY_ENSURECOPY | NPY_ARRAY_ENSUREARRAY;
        TRY(own(PyArray_FromArray(array, native, flags), &owner));
        array = (PyArrayObject *)owner;
    }

    view->dtype = dtype;
    view->shape.rank = PyArray_NDIM(array);
    for (int axis = 0; axis < view->shape.rank; axis++) {
        view->shape.sizes[axis] = PyArray_DIM(array, axis);
        view->strides[axis] = PyArray_STRIDE(array, axis) / dtype_size(dtype);
    }
    TRY(view_borrow(view, PyArray_DATA(array), !PyArray_ISWRITEABLE(array), release_array, owner));
    Py_INCREF(owner);
    return OK;
}
