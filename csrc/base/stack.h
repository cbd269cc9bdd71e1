// How much of the calling thread's stack is left.
#pragma once

#include "base/compiler.h"

// Gives a huge number where that cannot be known.
size_t stack_bytes_left(void);
