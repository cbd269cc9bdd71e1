#include "cpu/scratch.h"

#include "base/allocator.h"
#include "base/thread_pool.h"

#include <inttypes.h>
#include <stdatomic.h>

typedef struct {
    ScratchTask task;
    void *context;
    size_t bytes;
    atomic_bool out_of_memory;
} Own;

static void run_with_scratch(void *context, int64_t begin, int64_t end) {
    Own *job = context;
    void *scratch;
    if (memory_allocate(job->bytes, &scratch) != OK) {
        job->out_of_memory = true;
        return;
    }
    job->task(job->context, begin, end, scratch);
    memory_release(scratch, job->bytes);
}

Status parallel_for_with_scratch(int64_t count, int64_t item_cost, int64_t scratch_bytes,
                                 ScratchTask task, void *context) {
    Own job = {task, context, (size_t)larger(scratch_bytes, 1), false};
    parallel_for(count, item_cost, run_with_scratch, &job);
    if (job.out_of_memory)
        return fail(MEMORY_ERROR, "cannot allocate %" PRId64 " bytes to work in", scratch_bytes);
    return OK;
}
