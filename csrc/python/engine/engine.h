// The private functions through which _graph/engine.py builds and runs an engine.
#pragma once

#include "python/call/function.h"

extern const FunctionSpec engine_functions[];
