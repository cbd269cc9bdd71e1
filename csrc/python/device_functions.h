// What paddle_lite_mini.device is built on.
#pragma once

#include "python/function.h"

extern const FunctionSpec device_functions[];
