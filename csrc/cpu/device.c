#include "core/device.h"

#include "base/allocator.h"
#include "cpu/primitives/routines.h"
#include "cpu/program/schedule.h"
#include "cpu/program/small_program.h"

static Status allocate(Device *device, size_t bytes, void **memory) {
    return memory_allocate(bytes, memory);
}

static void release(Device *device, void *memory, size_t bytes) { memory_release(memory, bytes); }

static Status run(Device *device, const Program *program, const Plan *plan) {
    if (run_if_small(program, plan)) return OK;
    Schedule schedule;
    TRY(schedule_program(&schedule, program, plan));
    return run_schedule(&schedule);
}

static Status synchronize(Device *device) { return OK; }

// clang-format off
static const Routine *const routines[] = {
    &reduce_routine,
    &product_routine,
    &convolution_routine,
    &softmax_routine,
    &layer_norm_routine,
    &concat_routine,
    &pool_routine,
    &resize_routine,
    &search_routine,
    &scan_routine,
    &attention_routine,
    &recurrence_routine,
    &combine_routine,
    &nonzero_routine,
    NULL,
};
// clang-format on

Device host_device = {
    .kind = "cpu",
    .name = "cpu",
    .allocate = allocate,
    .release = release,
    .run = run,
    .synchronize = synchronize,
    .routines = routines,
};
