// What paddle_lite_mini.device and paddle_lite_mini.memory are built on.
#pragma once

#include "python/function.h"

extern const FunctionSpec device_functions[];
