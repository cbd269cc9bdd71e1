// The steps of an engine, from the tuples that _graph/lowering.py makes.
#pragma once

#include "python/cpython/api.h"

#include "graph/engine.h"

// Fills in a zeroed step. Whether or not it fails, the step then holds references that
// engine_release drops, and `options.function` holds one that the caller must.
Status parse_step(PyObject *described, Step *step);
