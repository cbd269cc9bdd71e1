// A job is cut into chunks, and each thread gets a home range of them: the same one call after
// call, so that it finds its data in its own cache. A thread that runs out steals from the far
// end of the others' ranges. The caller works too, and waits for chunks rather than for workers,
// so a worker that is slow to wake delays nobody.
#include "base/thread_pool.h"

#include "base/machine.h"
#include "base/os/os.h"

#include <stdatomic.h>

// Costs are in parallel_for's unit, of which a core does about 50,000 in a microsecond.
enum {
    LEAST_SHARE_COST = 96 << 10, // handing over less takes longer than doing it
    LEAST_CHUNK_COST = 96 << 10,
    LONG_WORK_COST = 1 << 20, // for less, getting the interpreter's lock back is the greater risk
    MOST_CHUNKS_PER_THREAD = 32,
    SPIN_NANOSECONDS = 100000, // covers the gap between two ops of a script
    WORKER_STACK_BYTES = 1 << 20,
};

// The unclaimed chunks [begin, end) in one word, so that a single exchange claims one.
typedef struct {
    _Alignas(CACHE_LINE) _Atomic uint64_t chunks;
} Range;

static struct {
    // The job. A thread reads this only while it holds a chunk, which keeps the job alive.
    Task task;
    void *context;
    int64_t count, chunk_count;

    _Atomic int participants;
    _Atomic uint64_t job_number;
    _Alignas(CACHE_LINE) _Atomic int64_t chunks_done;
    Range ranges[MAX_THREADS];

    atomic_bool taken;
    int workers; // started so far; belongs to whoever has taken the pool
    _Atomic int threads, sleepers;
    Monitor wake;
} pool;

InterpreterLock interpreter_lock;
static _Thread_local bool without_interpreter_lock;
static _Thread_local int own_limit;

void *begin_long_work(void) {
    if (without_interpreter_lock || !interpreter_lock.leave) return NULL;
    without_interpreter_lock = true;
    return interpreter_lock.leave();
}

void end_long_work(void *token) {
    if (!token) return;
    interpreter_lock.resume(token);
    without_interpreter_lock = false;
}

// Yields now and then, because on a busy machine the thread being waited for may need this core.
static void spin(unsigned round) {
    if (round % 64 == 63) os_yield();
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static int64_t share_start(int64_t total, int64_t shares, int64_t share) {
    return total / shares * share + smaller(share, total % shares);
}

static bool claim_chunk(Range *range, bool from_front, int64_t *chunk) {
    uint64_t seen = atomic_load_explicit(&range->chunks, memory_order_relaxed), rest;
    do {
        int64_t begin = (int64_t)(seen >> 32), end = (uint32_t)seen;
        if (begin == end) return false;
        *chunk = from_front ? begin : end - 1;
        rest = from_front ? seen + (UINT64_C(1) << 32) : seen - 1;
    } while (!atomic_compare_exchange_weak(&range->chunks, &seen, rest));
    return true;
}

static void work(int self, int participants) {
    for (int step = 0; step < participants; step++) {
        Range *range = &pool.ranges[(self + step) % participants];
        int64_t chunk, done = 0;
        for (; claim_chunk(range, step == 0, &chunk); done++)
            pool.task(pool.context, share_start(pool.count, pool.chunk_count, chunk),
                      share_start(pool.count, pool.chunk_count, chunk + 1));
        if (done) atomic_fetch_add(&pool.chunks_done, done);
    }
}

static void wait_for_job(uint64_t last_job, int64_t spin_until) {
    for (unsigned round = 0; round % 16 || os_monotonic_nanoseconds() < spin_until; round++) {
        if (atomic_load(&pool.job_number) != last_job) return;
        spin(round);
    }
    os_lock(&pool.wake);
    atomic_fetch_add(&pool.sleepers, 1);
    while (atomic_load(&pool.job_number) == last_job) os_wait(&pool.wake);
    atomic_fetch_sub(&pool.sleepers, 1);
    os_unlock(&pool.wake);
}

static void *run_worker(void *home) {
    int self = (int)((Range *)home - pool.ranges);
    without_interpreter_lock = true;
    for (int64_t spin_until = 0;;) {
        uint64_t job = atomic_load(&pool.job_number);
        int participants = atomic_load(&pool.participants);
        if (self < participants) {
            work(self, participants);
            spin_until = os_monotonic_nanoseconds() + SPIN_NANOSECONDS;
        }
        wait_for_job(job, spin_until);
    }
    return NULL;
}

// Returns how many threads there are to work with, which is fewer if the system refuses some.
static int start_workers(int wanted) {
    if (pool.workers + 1 >= wanted) return wanted;
    while (pool.workers + 1 < wanted &&
           os_start_thread(run_worker, &pool.ranges[pool.workers + 1], WORKER_STACK_BYTES))
        pool.workers++;
    return pool.workers + 1;
}

static void run_job(int64_t count, int64_t cost, int participants, Task task, void *context) {
    int64_t chunks_each = cost / participants / LEAST_CHUNK_COST;
    chunks_each = larger(1, smaller(chunks_each, MOST_CHUNKS_PER_THREAD));
    int64_t chunks = smaller(count, chunks_each * participants);
    pool.task = task;
    pool.context = context;
    pool.count = count;
    pool.chunk_count = chunks;
    atomic_store_explicit(&pool.chunks_done, 0, memory_order_relaxed);
    for (int thread = 0; thread < participants; thread++) {
        uint64_t begin = (uint64_t)share_start(chunks, participants, thread);
        uint64_t end = (uint64_t)share_start(chunks, participants, thread + 1);
        atomic_store_explicit(&pool.ranges[thread].chunks, begin << 32 | end, memory_order_release);
    }
    atomic_store_explicit(&pool.participants, participants, memory_order_relaxed);
    atomic_fetch_add(&pool.job_number, 1);
    if (atomic_load(&pool.sleepers)) {
        os_lock(&pool.wake);
        os_unlock(&pool.wake); // a sleeper that missed the job is now really waiting
        os_wake_all(&pool.wake);
    }

    work(0, participants);
    for (unsigned round = 0; atomic_load(&pool.chunks_done) < chunks; round++) spin(round);
}

static int64_t total_cost(int64_t count, int64_t item_cost) {
    int64_t cost;
    return __builtin_mul_overflow(count, item_cost, &cost) ? INT64_MAX : cost;
}

static void share_work(int64_t count, int64_t cost, Task task, void *context) {
    int wanted = (int)smaller(thread_count(), smaller(count, cost / LEAST_SHARE_COST));
    if (wanted > 1 && !atomic_exchange(&pool.taken, true)) {
        run_job(count, cost, start_workers(wanted), task, context);
        atomic_store_explicit(&pool.taken, false, memory_order_release);
    } else {
        task(context, 0, count);
    }
}

void parallel_for(int64_t count, int64_t item_cost, Task task, void *context) {
    if (count <= 0) return;
    int64_t cost = total_cost(count, item_cost);
    if (cost / 2 < LEAST_SHARE_COST) {
        task(context, 0, count);
        return;
    }
    void *token = cost >= LONG_WORK_COST ? begin_long_work() : NULL;
    share_work(count, cost, task, context);
    end_long_work(token);
}

void parallel_for_unlocked(int64_t count, int64_t item_cost, Task task, void *context) {
    if (count > 0) share_work(count, total_cost(count, larger(item_cost, 0)), task, context);
}

int thread_count(void) {
    if (atomic_load(&pool.threads) == 0) set_thread_count(usable_cores());
    int threads = atomic_load(&pool.threads);
    return own_limit > 0 && own_limit < threads ? own_limit : threads;
}

int limit_threads(int most) {
    int old = own_limit;
    own_limit = most;
    return old;
}

void set_thread_count(int count) { atomic_store(&pool.threads, (int)smaller(count, MAX_THREADS)); }

// Only the forking thread lives on in a child, which starts workers of its own when it needs them.
static void forget_workers(void) {
    pool.workers = 0;
    pool.sleepers = 0;
    pool.taken = false;
    for (int thread = 0; thread < MAX_THREADS; thread++) pool.ranges[thread].chunks = 0;
    os_monitor_reset(&pool.wake);
}

__attribute__((constructor)) static void start_pool(void) {
    os_monitor_reset(&pool.wake);
    os_at_fork(NULL, NULL, forget_workers);
}
