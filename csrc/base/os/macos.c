#include "base/os/os.h"

#if defined(__APPLE__)
#include <pthread.h>

uintptr_t os_stack_end(void) {
    return (uintptr_t)pthread_get_stackaddr_np(pthread_self()) -
           pthread_get_stacksize_np(pthread_self());
}

int64_t os_core_limit(void) { return INT64_MAX; }
int64_t os_memory_limit(void) { return INT64_MAX; }
#endif
