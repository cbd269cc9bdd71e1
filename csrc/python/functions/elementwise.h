// The Python functions that the op table yields.
#pragma once

#include "python/call/function.h"

// Each op as a function of its operands alone, for operators.
extern const FunctionSpec plain_ops[OP_COUNT];

Status add_elementwise_functions(PyObject *module);
