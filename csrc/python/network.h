// The functions behind nn.functional that have kernels of their own.
#pragma once

#include "python/function.h"

extern const FunctionSpec network_functions[], pooled_product_functions[];
