#include "base/os/os.h"

#if defined(__linux__)
#include "base/os/linux_cgroups.h"

#include <pthread.h>
#include <sched.h>

uintptr_t os_stack_end(void) {
#if defined(__GLIBC__) // musl gives the main thread's stack so far, rather than its limit
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return UINTPTR_MAX;
    void *end;
    size_t size;
    bool is_known = pthread_attr_getstack(&attributes, &end, &size) == 0;
    pthread_attr_destroy(&attributes);
    if (is_known) return (uintptr_t)end;
#endif
    return UINTPTR_MAX;
}

int64_t os_core_limit(void) {
    cpu_set_t allowed;
    int64_t quota = cgroup_core_limit("/proc/self");
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return quota;
    return smaller(quota, CPU_COUNT(&allowed));
}

int64_t os_memory_limit(void) { return cgroup_memory_limit("/proc/self"); }
#endif
