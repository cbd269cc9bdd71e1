// Compiles only if our declarations agree with the official headers. A repeated typedef must name
// the same type, so including both checks the types.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "gpu/drivers/opencl_api.h"

#define SAME_VALUE(name, value) _Static_assert(CL_##name == (value), #name);
#define SAME_TYPE(result, name, ...)                                                               \
    _Static_assert(__builtin_types_compatible_p(__typeof__(cl##name), result(__VA_ARGS__)), #name);

OPENCL_CONSTANTS(SAME_VALUE)
OPENCL_FUNCTIONS(SAME_TYPE)
