// Preloaded into Python, this makes the extension's own requests for memory and threads fail.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);

static _Atomic long requests, first_refused, end_of_refused;

// Refuses requests [first, end), counted from now. Returns how many came since the last call.
long refuse(long first, long end) {
    first_refused = first;
    end_of_refused = end;
    return atomic_exchange(&requests, 0);
}

static bool refuses(const void *caller) {
    Dl_info library;
    if (!end_of_refused || !dladdr(caller, &library) ||
        !strstr(library.dli_fname, "paddle_lite_mini/_core."))
        return false;
    long number = requests++;
    return first_refused <= number && number < end_of_refused;
}

#define IS_REFUSED refuses(__builtin_return_address(0))
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

void *malloc(size_t bytes) { return IS_REFUSED ? NULL : __libc_malloc(bytes); }
void *calloc(size_t count, size_t bytes) { return IS_REFUSED ? NULL : __libc_calloc(count, bytes); }

int posix_memalign(void **block, size_t alignment, size_t bytes) {
    *block = IS_REFUSED ? NULL : __libc_memalign(alignment, bytes);
    return *block ? 0 : ENOMEM;
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
    return IS_REFUSED ? MAP_FAILED : REAL(mmap)(address, bytes, protection, flags, file, offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    return IS_REFUSED ? EAGAIN : REAL(pthread_create)(thread, attributes, run, argument);
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
