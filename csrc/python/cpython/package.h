// The way from C into the package's Python half.
#pragma once

#include "python/cpython/api.h"

// Imports the function's module on first use:
// call_package("_display.printing", "format_tensor", &tensor, 1, &text).
Status call_package(const char *module, const char *function, PyObject *const arguments[],
                    size_t count, PyObject **result);
