// The type of x.size: an int, as in Paddle, that can also be called, as in PyTorch.
#pragma once

#include "python/cpython/api.h"

#include "base/shape.h"

Status add_element_count_type(PyObject *module);
Status element_count_of(Shape shape, PyObject **count);
