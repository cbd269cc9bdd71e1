#pragma once

#include "python/call/function.h"

// For the operator @. It takes x, y, transpose_x and transpose_y.
extern const FunctionSpec *const matmul_spec;
