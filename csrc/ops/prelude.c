#include "ops/prelude.h"

const Float32 opaque_one = 1;
