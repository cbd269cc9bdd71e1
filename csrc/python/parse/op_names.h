// Ops that a call names with a string.
#pragma once

#include "python/cpython/api.h"

#include "functions/elementwise.h"

// `role` completes the message "... is not the name of".
Status find_op(PyObject *name, const char *role, Op *op);

// The activation that `name` names, with its default parameters.
Status parse_activation(PyObject *name, Activation *activation);
