// How a GPU runs each primitive that it can.
#pragma once

#include "core/primitive.h"

extern const Routine gpu_reduce_routine;
