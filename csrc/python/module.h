// The parts that module.c puts together.
#pragma once

#include "python/function.h"

extern const FunctionSpec conversion_functions[];
extern const FunctionSpec derived_op_functions[];
extern const FunctionSpec extraction_functions[];
extern const FunctionSpec fusion_functions[];
extern const FunctionSpec gather_functions[];
extern const FunctionSpec internal_functions[];
extern const FunctionSpec property_functions[];
extern const FunctionSpec to_tensor_functions[];

Status add_runtime(PyObject *module);
