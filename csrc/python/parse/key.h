// The key in x[key].
#pragma once

#include "python/cpython/api.h"

#include "functions/selection.h"

Status parse_selection(PyObject *tensor, PyObject *key, Selection *selection);
