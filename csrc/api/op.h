// The Python function that a registered op becomes.
#pragma once

#include "api/errors.h"

PlmError *api_add_op(PyObject *module, const PlmOp *op);
