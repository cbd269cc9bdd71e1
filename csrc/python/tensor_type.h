// Puts the Tensor type together from its protocols.
#pragma once

#include "python/cpython/api.h"

Status add_tensor_type(PyObject *module);
