// The Python functions that the op table yields.
#pragma once

#include "python/call/expression.h"

// Each op as a function of its operands alone, for operators.
extern const FunctionSpec plain_ops[OP_COUNT];

// The implementations of the functions that take more than their operands; null for the others.
extern Status (*const op_option_handlers[OP_COUNT])(Call *call);

// Applies an op to the call's first arguments.
Status apply_op(Call *call, Op op);

// The same, if that can be done at once: see cpu/program/shortcut.h.
bool try_shortcut(Call *call, Op op, View *result);

Status add_elementwise_functions(PyObject *module);
