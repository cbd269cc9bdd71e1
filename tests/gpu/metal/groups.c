// Runs a kernel's groups in turn. If it has barriers, a group's threads are coroutines.
#undef _FORTIFY_SOURCE // which forbids a jump to another stack

#include "mock.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { MOST_THREADS = 1024, STACK_BYTES = 256 << 10 };

static struct {
    const Compiled *compiled;
    void *const *slots;
    unsigned group, size, local, finished;
} now;

// swapcontext makes a system call, so it only starts each coroutine.
static jmp_buf scheduler, threads[MOST_THREADS];
static unsigned started;

void mock_barrier(void) {
    if (!_setjmp(threads[now.local])) _longjmp(scheduler, 1);
}

static void serve(void) {
    for (;; now.finished++) {
        mock_barrier();
        now.compiled->enter(now.slots, now.group, now.size, now.local);
    }
}

static void start_thread(void) {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES};
    makecontext(&context, serve, 0);
    now.local = started++;
    if (!_setjmp(scheduler)) setcontext(&context);
}

static void run_together(void) {
    while (started < now.size) start_thread();
    // Metal leaves it undefined; these bytes are a NaN in every format.
    memset(now.compiled->shared, 0xFF, now.compiled->shared_end - now.compiled->shared);
    for (now.finished = 0; now.finished == 0;)
        for (now.local = 0; now.local < now.size; now.local++)
            if (!_setjmp(scheduler)) _longjmp(threads[now.local], 1);
    REQUIRE(now.finished == now.size); // every thread reaches every barrier
}

void run_groups(const Compiled *compiled, void *const *slots, uint64_t groups, unsigned size) {
    REQUIRE(size <= MOST_THREADS);
    now.compiled = compiled, now.slots = slots, now.size = size;
    for (now.group = 0; now.group < groups; now.group++) {
        if (compiled->has_barrier)
            run_together();
        else
            for (unsigned local = 0; local < size; local++)
                compiled->enter(slots, now.group, size, local);
    }
}
