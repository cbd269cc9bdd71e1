#include "base/stack.h"

#include <pthread.h>

static const uintptr_t UNKNOWN = UINTPTR_MAX;

// The lowest address of this thread's stack.
__attribute__((cold, noinline)) static uintptr_t find_stack_end(void) {
#if defined(__APPLE__)
    return (uintptr_t)pthread_get_stackaddr_np(pthread_self()) -
           pthread_get_stacksize_np(pthread_self());
#elif defined(__GLIBC__) // musl gives the main thread's stack so far, rather than its limit
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return UNKNOWN;
    void *end;
    size_t size;
    bool is_known = pthread_attr_getstack(&attributes, &end, &size) == 0;
    pthread_attr_destroy(&attributes);
    return is_known ? (uintptr_t)end : UNKNOWN;
#else
    return UNKNOWN;
#endif
}

size_t stack_bytes_left(void) {
    static _Thread_local uintptr_t end;
    if (UNLIKELY(!end)) end = find_stack_end();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here < end ? SIZE_MAX : here - end;
}
