#include "base/stack.h"

#include "base/os/os.h"

size_t stack_bytes_left(void) {
    static _Thread_local uintptr_t end;
    if (UNLIKELY(!end)) end = os_stack_end();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here < end ? SIZE_MAX : here - end;
}
