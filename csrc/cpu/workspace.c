#include "cpu/workspace.h"

#include <stdatomic.h>

typedef struct {
    ScratchTask task;
    void *context;
    char *first;
    int64_t bytes_each;
    int count;
    atomic_bool taken[MAX_THREADS];
} Slots;

// A thread asks first for the slot that it had last, whose memory is in its cache. It waits only
// if threads were added after the job was prepared.
static void run_in_a_slot(void *context, int64_t begin, int64_t end) {
    static _Thread_local int last_slot;
    Slots *slots = context;
    int slot = last_slot % slots->count;
    while (atomic_exchange_explicit(&slots->taken[slot], true, memory_order_acquire))
        slot = (slot + 1) % slots->count;
    last_slot = slot;
    slots->task(slots->context, begin, end, slots->first + slot * slots->bytes_each);
    atomic_store_explicit(&slots->taken[slot], false, memory_order_release);
}

void parallel_for_in(Workspace rest, int64_t bytes_each, int64_t count, int64_t item_cost,
                     ScratchTask task, void *context) {
    Slots slots = {task, context, rest.next, round_up(bytes_each, CACHE_LINE), MAX_THREADS};
    if (bytes_each > 0) slots.count = (int)smaller(rest.bytes_left / slots.bytes_each, MAX_THREADS);
    parallel_for(count, item_cost, run_in_a_slot, &slots);
}
