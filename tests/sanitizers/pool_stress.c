// Several threads use the pool and the allocator at once, for ThreadSanitizer to watch.
#include "base/allocator.h"
#include "base/thread_pool.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CALLERS = 4, COSTLY = 1 << 20 };

static long rounds;

static void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "Wrong: %s\n", what);
    exit(1);
}

// The writes are plain, so only the pool's own ordering keeps them from racing.
static void count_visits(void *context, int64_t begin, int64_t end) {
    int *visits = context;
    void *scratch;
    size_t bytes = (size_t)end * 64;
    require(memory_allocate(bytes, &scratch) == OK, "scratch is allocated");
    ((char *)scratch)[bytes - 1] = 1;
    memory_release(scratch, bytes);
    for (int64_t i = begin; i < end; i++) visits[i]++;
}

// Does not touch the allocator, whose lock would order the threads and hide a race in the pool.
static void count_visits_only(void *context, int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) ((int *)context)[i]++;
}

static void nest(void *context, int64_t begin, int64_t end) {
    parallel_for(end - begin, COSTLY, count_visits_only, (int *)context + begin);
}

static void disturb(unsigned *seed) {
    switch (rand_r(seed) % 16) {
    case 0: set_thread_count(1 + rand_r(seed) % 6); break;
    case 1: memory_empty_cache(); break;
    case 2: memory_set_cache_limit((size_t)(rand_r(seed) % (1 << 22))); break;
    case 3: nanosleep(&(struct timespec){.tv_nsec = 300000}, NULL); break; // workers fall asleep
    default: break;
    }
}

static void *call_repeatedly(void *seed) {
    static const Task tasks[] = {count_visits, count_visits_only, nest};
    for (long round = 0; round < rounds; round++) {
        int count = 1 + rand_r(seed) % 500;
        size_t bytes = round % 64 ? (size_t)count * sizeof(int) : 2 << 20;
        void *block;
        require(memory_allocate(bytes, &block) == OK, "a block is allocated");
        int *visits = block;
        for (int i = 0; i < count; i++) visits[i] = 0;
        parallel_for(count, COSTLY, tasks[round % COUNT_OF(tasks)], visits);
        for (int i = 0; i < count; i++) require(visits[i] == 1, "each item is visited once");
        memory_release(block, bytes);
        disturb(seed);
    }
    return NULL;
}

int main(int count, char **arguments) {
    require(count == 2, "the one argument is the number of rounds");
    rounds = strtol(arguments[1], NULL, 10);
    set_thread_count(4);
    pthread_t callers[CALLERS];
    unsigned seeds[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        seeds[i] = (unsigned)i;
        require(pthread_create(&callers[i], NULL, call_repeatedly, &seeds[i]) == 0, "it starts");
    }
    for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
    require(memory_cache_stats().used_bytes == 0, "every block is returned");
    printf("%d threads ran %ld jobs each.\n", CALLERS, rounds);
    return 0;
}
