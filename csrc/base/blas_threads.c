#include "base/blas_threads.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// OpenBLAS built on OpenMP has a setting for each calling thread, so ours would each start a team.
enum { OPENBLAS_ON_PTHREADS = 1 };

static struct {
    int (*get_parallel)(void);
    int (*get_num_threads)(void);
    void (*set_num_threads)(int);
    int holds, own_threads;
    _Atomic int callers;
    atomic_bool is_exiting;
} blas;

bool enter_blas(void) {
    blas.callers++;
    if (!blas.is_exiting) return true;
    leave_blas();
    return false;
}

void leave_blas(void) { blas.callers--; }

static void wait_for_callers(void) {
    blas.is_exiting = true;
    while (blas.callers) sched_yield();
}

static void forget_callers(void) { blas.callers = 0; }

__attribute__((constructor)) static void watch_for_exit(void) {
    (void)atexit(wait_for_callers); // runs before any library's destructor
    pthread_atfork(NULL, NULL, forget_callers);
}

// NumPy's wheels rename OpenBLAS's functions, so that they cannot clash with another copy's.
static bool find(void *library, const char *name, void *function_pointer) {
    static const char *const affixes[][2] = {
        {"scipy_", "64_"}, {"", "64_"}, {"scipy_", ""}, {"", ""}};
    for (int i = 0; i < COUNT_OF(affixes); i++) {
        char symbol[64];
        (void)snprintf(symbol, sizeof symbol, "%sopenblas_%s%s", affixes[i][0], name,
                       affixes[i][1]);
        void *address = dlsym(library, symbol);
        memcpy(function_pointer, (const void *)&address, sizeof address);
        if (address) return true;
    }
    return false;
}

bool find_blas_threads(const void *code) {
    Dl_info owner;
    void *library = dladdr(code, &owner) ? dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library) return false;
    bool found = find(library, "get_parallel", (void *)&blas.get_parallel) &&
                 find(library, "get_num_threads", (void *)&blas.get_num_threads) &&
                 find(library, "set_num_threads", (void *)&blas.set_num_threads);
    dlclose(library);
    return found && blas.get_parallel() == OPENBLAS_ON_PTHREADS;
}

void hold_blas_threads(void) {
    if (blas.holds++ > 0) return;
    blas.own_threads = blas.get_num_threads();
    if (blas.own_threads > 1) blas.set_num_threads(1);
}

void release_blas_threads(void) {
    if (--blas.holds == 0 && blas.own_threads > 1) blas.set_num_threads(blas.own_threads);
}
