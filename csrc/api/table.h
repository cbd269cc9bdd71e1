// The table that include/paddle_lite_mini.h describes.
#pragma once

#include "python/cpython/api.h"

// Adds the capsule that holds it.
Status add_c_api(PyObject *module);
