// Ops that a call names with a string.
#pragma once

#include "python/cpython/api.h"

#include "core/program.h"

// `role` completes the message "... is not the name of".
Status find_op(PyObject *name, const char *role, Op *op);

// Applies the activation that `name` names, with its default parameters; None is no activation.
Status apply_activation(Program *program, PyObject *name, Value *value);
