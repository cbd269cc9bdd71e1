// What every kernel's source starts with: the dialect, the element types and the op bodies.
#pragma once

#include "gpu/runtime.h"

// The preamble, then the two texts. The caller frees `*source`.
Status add_preamble(Dialect dialect, bool has_float64, const char *definitions, const char *kernel,
                    char **source);
