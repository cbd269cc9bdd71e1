// Binds and checks the arguments of a registered op. The rules, and the exceptions, are Paddle's.
#pragma once

#include "api/errors.h"

// Refuses a parameter that cannot be read.
Status check_parameter(const PlmParameter *parameter);

// Makes a list with a value for each of the op's parameters.
Status read_op_arguments(const PlmOp *op, PyObject *const args[], Py_ssize_t count,
                         PyObject *keywords, PlmValue *arguments);
