#include "graph/runner.h"

#include "base/os/os.h"
#include "base/thread_pool.h"
#include "core/copy.h"

#include <stdlib.h>

enum { SIGNAL_NANOSECONDS = 50000000 };

Status runner_create(const Engine *engine, Runner **result) {
    size_t views = (size_t)engine->slot_count + 2 * (size_t)engine->widest;
    Runner *runner = calloc(1, sizeof *runner + views * sizeof(View));
    if (!runner) return fail(MEMORY_ERROR, "cannot allocate the values of a graph");
    arena_begin(&runner->arena);
    runner->slots = (View *)(runner + 1);
    runner->inputs = runner->slots + engine->slot_count;
    runner->results = runner->inputs + engine->widest;
    *result = runner;
    return OK;
}

void runner_destroy(Runner *runner) {
    arena_empty(&runner->arena);
    free(runner);
}

typedef struct {
    Runner *runner;
    Run *run;
    Device *gpu;
    void *lock_token;
    int64_t next_signal_check;
} Progress;

// Inside the arena nothing but a GPU is shared with other threads, so the lock can go.
static void enter_arena(Progress *progress) {
    borrow_storage_from(&progress->runner->arena.lender);
    progress->lock_token = progress->gpu ? NULL : begin_long_work();
}

static void leave_arena(Progress *progress) {
    end_long_work(progress->lock_token);
    borrow_storage_from(NULL);
}

static void release_all(View views[], int count) {
    for (int i = 0; i < count; i++) view_release(&views[i]);
}

static Status replace_all_with_copies(View views[], int count) {
    for (int i = 0; i < count; i++)
        if (is_given(&views[i])) TRY(view_replace_with_copy(&views[i]));
    return OK;
}

// The interpreter may keep what it is given, so it sees only copies, and the arena only gets
// copies.
static Status run_in_interpreter(Progress *progress, const Step *step, StepCall *call) {
    leave_arena(progress);
    Status status = replace_all_with_copies(call->inputs, call->input_count);
    if (status == OK) status = step->kind->run(call);
    release_all(call->inputs, call->input_count);
    for (View *result = call->results; result < call->results + call->result_count; result++) {
        SCOPED_VIEW(outside); // dropping it may run any code, so that comes outside the arena
        view_move(&outside, result);
        borrow_storage_from(&progress->runner->arena.lender);
        if (status == OK) status = view_copy(result, &outside, &host_device, outside.dtype);
        borrow_storage_from(NULL);
    }
    enter_arena(progress);
    return status;
}

static Status gather_inputs(Runner *runner, const Step *step) {
    int required = step->input_count - step->kind->optional_inputs;
    for (int i = 0; i < step->input_count; i++) {
        const StepInput *input = &step->inputs[i];
        View *to = &runner->inputs[i], *slot = &runner->slots[larger(input->slot, 0)];
        if (is_given(&input->constant))
            TRY(arena_alias(&runner->arena, &input->constant, to));
        else if (input->slot == NO_SLOT || !is_given(slot))
            *to = (View){0};
        else if (input->is_last)
            view_move(to, slot);
        else
            view_share(to, slot);
        if (!is_given(to) && (i < required || input->slot != NO_SLOT))
            return fail(VALUE_ERROR, "its input %d has no value", i);
    }
    return OK;
}

static Status run_step(Progress *progress, const Step *step, bool *jumps) {
    Runner *runner = progress->runner;
    StepCall call = {&step->options,    runner->inputs,     runner->results,
                     step->input_count, step->result_count, step->is_weight_packed};
    Status status = gather_inputs(runner, step);
    if (status == OK)
        status = step->kind->needs_interpreter ? run_in_interpreter(progress, step, &call)
                                               : step->kind->run(&call);
    release_all(call.inputs, call.input_count);
    for (int i = 0; i < step->result_count && status == OK; i++) {
        if (step->result_slots[i] == NO_SLOT) continue;
        View *slot = &runner->slots[step->result_slots[i]];
        view_release(slot);
        view_move(slot, &call.results[i]);
    }
    release_all(call.results, call.result_count);
    *jumps = call.jumps;
    return status;
}

static Status heed_signals(Progress *progress) {
    int64_t now = os_monotonic_nanoseconds();
    if (now < progress->next_signal_check) return OK;
    progress->next_signal_check = now + SIGNAL_NANOSECONDS;
    leave_arena(progress);
    if (progress->gpu) end_long_work(begin_long_work()); // the other threads' turn
    Status status = progress->run->check_for_signals();
    enter_arena(progress);
    return status;
}

static Status run_steps(Progress *progress, const Engine *engine) {
    Run *run = progress->run;
    for (int i = 0; i < engine->input_count; i++)
        TRY(arena_alias(&progress->runner->arena, &run->inputs[i], &progress->runner->slots[i]));
    for (int at = 0; at < engine->step_count;) {
        const Step *step = &engine->steps[at];
        int64_t start = run->times ? os_monotonic_nanoseconds() : 0;
        bool jumps;
        run->failed_step = at;
        TRY(run_step(progress, step, &jumps));
        if (run->times) {
            if (engine->gpu) TRY(engine->gpu->synchronize(engine->gpu));
            run->times[at].nanoseconds += os_monotonic_nanoseconds() - start;
            run->times[at].count++;
        }
        if (jumps && step->target <= at) TRY(heed_signals(progress));
        at = jumps ? step->target : at + 1;
    }
    run->failed_step = -1;
    return OK;
}

// Sizes may change on every run, and the allocator keeps a block of each that it has seen. Powers
// of two keep those few, and pages that nothing touches cost nothing.
static Status copy_to_roomy_block(View *copy, const View *source) {
    Shape room = {1, {1}};
    while (room.sizes[0] < view_count(source)) room.sizes[0] *= 2;
    TRY(view_allocate(copy, view_device(source), source->dtype, &room));
    copy->shape = source->shape;
    view_set_contiguous_strides(copy);
    return view_assign(copy, source);
}

static Status copy_outputs(const Runner *runner, const Engine *engine, View outputs[]) {
    for (int i = 0; i < engine->output_count; i++) {
        const View *slot = &runner->slots[i];
        if (!is_given(slot)) return fail(VALUE_ERROR, "output %d has no value", i);
        TRY(view_is_on_host(slot) ? copy_to_roomy_block(&outputs[i], slot)
                                  : view_copy(&outputs[i], slot, view_device(slot), slot->dtype));
    }
    return OK;
}

Status runner_run(Runner *runner, const Engine *engine, Run *run) {
    Progress progress = {runner, run, engine->gpu, NULL,
                         os_monotonic_nanoseconds() + SIGNAL_NANOSECONDS};
    int old_limit = limit_threads(run->threads);
    run->failed_step = -1;
    enter_arena(&progress);
    Status status = run_steps(&progress, engine);
    leave_arena(&progress);
    if (status == OK) status = copy_outputs(runner, engine, run->outputs);
    limit_threads(old_limit);
    release_all(runner->slots, engine->slot_count);
    arena_settle(&runner->arena);
    return status;
}
