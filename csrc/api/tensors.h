// Tensor handles, and the functions of the C API that make, describe and compute with them.
#pragma once

#include "api/errors.h"

#include "core/view.h"

#include <stdatomic.h>

// Unlike a Tensor, a handle is never converted in place, so it can be read without the lock.
struct PlmTensor {
    atomic_llong references;
    View view;
};

// Makes a handle that takes over the view's reference. On failure the view keeps it.
Status handle_wrap(View *view, PlmTensor **handle);

Status read_api_dtype(PlmDType given, DType *dtype);
Status read_api_place(PlmPlace place, Device **device);
PlmPlace api_place_of(const Device *device);

PlmError *api_from_object(PyObject *object, PlmTensor **result);
PlmError *api_to_object(const PlmTensor *x, PyObject **result);
PlmTensor *api_retain(PlmTensor *x);
void api_release(PlmTensor *x);

PlmError *api_empty(PlmDType dtype, int32_t rank, const int64_t shape[], PlmPlace place,
                    PlmTensor **result);
PlmError *api_wrap(void *data, PlmDType dtype, int32_t rank, const int64_t shape[],
                   const int64_t strides[], void (*release_owner)(void *), void *owner,
                   PlmTensor **result);

PlmError *api_contiguous(const PlmTensor *x, PlmTensor **result);
PlmError *api_cast(const PlmTensor *x, PlmDType dtype, PlmTensor **result);
PlmError *api_copy_to(const PlmTensor *x, PlmPlace place, PlmTensor **result);
PlmError *api_assign(PlmTensor *target, const PlmTensor *source);
PlmError *api_gather(const PlmTensor *x, const PlmTensor *index, int64_t axis, PlmTensor **result);
PlmError *api_elementwise(const char *op, const PlmValue operands[], int32_t count,
                          PlmTensor **result);
