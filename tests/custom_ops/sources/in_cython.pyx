# cython: language_level=3
from cpython.ref cimport PyObject, Py_DECREF

cdef extern from "paddle_lite_mini.h":
    ctypedef struct PlmTensor
    ctypedef struct PlmError
    ctypedef enum PlmDType:
        PLM_FLOAT64
    ctypedef struct PlmApi:
        PyObject *(*raise_error)(PlmError *) except NULL
        PlmError *(*from_object)(object, PlmTensor **)
        PlmError *(*to_object)(const PlmTensor *, PyObject **)
        PlmError *(*cast)(const PlmTensor *, PlmDType, PlmTensor **)
        void (*release)(PlmTensor *)
    const PlmApi *plm_import() except NULL

cdef const PlmApi *plm = plm_import()


cdef check(PlmError *error):
    if error:
        plm.raise_error(error)


def as_float64(tensor):
    cdef PlmTensor *x = NULL
    cdef PlmTensor *wide = NULL
    cdef PyObject *made
    try:
        check(plm.from_object(tensor, &x))
        check(plm.cast(x, PLM_FLOAT64, &wide))
        check(plm.to_object(wide, &made))
    finally:
        plm.release(x)
        plm.release(wide)
    result = <object>made
    Py_DECREF(result)
    return result
