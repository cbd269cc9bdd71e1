// Tensors from numbers, nested lists, arrays and other tensors.
#pragma once

#include "python/cpython/api.h"

#include "core/view.h"

// A new contiguous copy of `data`. If `dtype` is null, it is inferred.
Status view_from_object(PyObject *data, const DType *dtype, Device *device, View *view);
