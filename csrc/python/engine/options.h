// The options of a step, from a dict.
#pragma once

#include "python/cpython/api.h"

#include "graph/step.h"

Status parse_options(PyObject *dict, const StepKind *kind, Options *options);
