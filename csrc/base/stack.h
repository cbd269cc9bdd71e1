// How much of the calling thread's stack is left.
#pragma once

#include "base/os/os.h"

extern _Thread_local uintptr_t known_stack_end; // 0 until the thread first asks

// Gives a huge number where that cannot be known.
static inline size_t stack_bytes_left(void) {
    uintptr_t end = known_stack_end, here = (uintptr_t)__builtin_frame_address(0);
    if (UNLIKELY(!end)) end = known_stack_end = os_stack_end();
    return here < end ? SIZE_MAX : here - end;
}
