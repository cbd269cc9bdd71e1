// Sharing a tensor's memory with other libraries.
#pragma once

#include "python/function.h"

// The `copy` keyword of the array API standard: None, False or True.
typedef enum { COPY_IF_NEEDED, COPY_NEVER, COPY_ALWAYS } CopyRule;
Status parse_copy_rule(PyObject *object, CopyRule *rule);

extern const PyType_Slot buffer_slots[];
extern const FunctionSpec buffer_functions[];
extern const FunctionSpec dlpack_export_functions[];
extern const FunctionSpec dlpack_import_functions[];
