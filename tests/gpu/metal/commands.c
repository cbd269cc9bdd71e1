// The queue, its command buffers (batches, here) and their encoders.
#include "mock.h"

#include <stdlib.h>
#include <string.h>

enum { SLOTS = 31, INLINE_BYTES = 4096, MOST_UNFINISHED = 64 };
enum { NOT_ENQUEUED = 0, COMMITTED = 2, COMPLETED = 4, FAILED = 5 };

// For tests to read, and the last to set.
long launches, commits, waits, next_batch_fails;

typedef struct {
    uint64_t width, height, depth;
} Size;

// An encoder's state, and a copy of that for each command. A copy has no pipeline.
typedef struct Command {
    struct Command *next;
    Object *batch, *pipeline, *buffers[SLOTS];
    uint64_t offsets[SLOTS], bytes, groups, group_size;
    int inline_slot;
    _Alignas(16) char numbers[INLINE_BYTES];
} Command;

typedef struct {
    int status;
    bool is_encoding;
    Command *first, **end;
    Object *next; // to be run
} Batch;

static Object *oldest, **newest = &oldest;
static int unfinished;

static Batch *batch_of(Object *object) { return checked(object, BATCH)->data; }

METHOD(new_queue) { return (uintptr_t)create(QUEUE, 0); }

METHOD(command_buffer) {
    REQUIRE(++unfinished <= MOST_UNFINISHED); // Metal would block
    Object *batch = create(BATCH, sizeof(Batch));
    batch_of(batch)->end = &batch_of(batch)->first;
    return (uintptr_t)autorelease(batch);
}

static uintptr_t start_encoding(Object *batch, Class class) {
    REQUIRE(batch_of(batch)->status == NOT_ENQUEUED && !batch_of(batch)->is_encoding);
    batch_of(batch)->is_encoding = true;
    Object *encoder = create(class, sizeof(Command));
    *(Command *)encoder->data = (Command){.batch = batch, .inline_slot = -1};
    return (uintptr_t)autorelease(encoder);
}

METHOD(compute_encoder) { return start_encoding(self, COMPUTE_ENCODER); }
METHOD(blit_encoder) { return start_encoding(self, BLIT_ENCODER); }

static Command *state_of(Object *encoder) {
    Command *state = encoder->data;
    REQUIRE((encoder->class == COMPUTE_ENCODER || encoder->class == BLIT_ENCODER) && state->batch);
    return state;
}

METHOD(end_encoding) {
    batch_of(state_of(self)->batch)->is_encoding = false;
    state_of(self)->batch = NULL;
    return 0;
}

static uintptr_t record(const Command *state) {
    Command *command = malloc(sizeof *command);
    REQUIRE(command);
    *command = *state;
    if (command->pipeline) retain(command->pipeline);
    for (int i = 0; i < SLOTS; i++)
        if (command->buffers[i]) retain(command->buffers[i]);
    Batch *batch = batch_of(state->batch);
    *batch->end = command;
    batch->end = &command->next;
    return 0;
}

METHOD(copy) {
    Command *state = state_of(self);
    for (int i = 0; i < 2; i++) {
        state->buffers[i] = checked(NEXT(Object *), BUFFER);
        state->offsets[i] = NEXT(uint64_t);
    }
    state->bytes = NEXT(uint64_t);
    for (int i = 0; i < 2; i++) {
        REQUIRE(state->offsets[i] % 4 == 0 && state->bytes % 4 == 0);
        REQUIRE(state->offsets[i] + state->bytes <= state->buffers[i]->bytes);
    }
    return record(state);
}

METHOD(set_pipeline) { return state_of(self)->pipeline = checked(NEXT(Object *), PIPELINE), 0; }

METHOD(set_buffer) {
    Object *buffer = checked(NEXT(Object *), BUFFER);
    uint64_t offset = NEXT(uint64_t), slot = NEXT(uint64_t);
    REQUIRE(slot < SLOTS && offset < buffer->bytes && offset % 4 == 0);
    state_of(self)->buffers[slot] = buffer;
    state_of(self)->offsets[slot] = offset;
    return 0;
}

METHOD(set_bytes) {
    const void *from = NEXT(const void *);
    uint64_t bytes = NEXT(uint64_t), slot = NEXT(uint64_t);
    REQUIRE(slot < SLOTS && bytes <= INLINE_BYTES);
    memcpy(state_of(self)->numbers, from, bytes);
    state_of(self)->bytes = bytes;
    state_of(self)->inline_slot = (int)slot;
    return 0;
}

METHOD(dispatch) {
    Command *state = state_of(self);
    const Compiled *compiled = checked(state->pipeline, PIPELINE)->compiled;
    Size groups = NEXT(Size), group = NEXT(Size);
    REQUIRE(groups.height == 1 && groups.depth == 1 && group.height == 1 && group.depth == 1);
    REQUIRE(groups.width > 0 && groups.width <= UINT32_MAX);
    REQUIRE(group.width > 0 && group.width <= compiled->largest_group);
    REQUIRE(state->bytes >= compiled->number_bytes);
    for (int i = 0; i < SLOTS; i++)
        REQUIRE(!(compiled->slots >> i & 1) || state->buffers[i] || state->inline_slot == i);
    state->groups = groups.width;
    state->group_size = group.width;
    launches++;
    return record(state);
}

METHOD(commit) {
    REQUIRE(batch_of(self)->status == NOT_ENQUEUED && !batch_of(self)->is_encoding);
    batch_of(self)->status = COMMITTED;
    *newest = retain(self);
    newest = &batch_of(self)->next;
    commits++;
    return 0;
}

static void run_command(Command *command) {
    void *slots[SLOTS] = {0};
    for (int i = 0; i < SLOTS; i++)
        if (command->buffers[i]) slots[i] = (char *)command->buffers[i]->data + command->offsets[i];
    if (command->inline_slot >= 0) slots[command->inline_slot] = command->numbers;
    if (command->pipeline)
        run_groups(command->pipeline->compiled, slots, command->groups, command->group_size);
    else if (slots[0] && slots[1])
        memcpy(slots[1], slots[0], command->bytes);
}

static void run_oldest(void) {
    Object *object = oldest;
    Batch *batch = batch_of(object);
    for (Command *command; (command = batch->first); free(command)) {
        if (!next_batch_fails) run_command(command);
        if (command->pipeline) release(command->pipeline);
        for (int i = 0; i < SLOTS; i++)
            if (command->buffers[i]) release(command->buffers[i]);
        batch->first = command->next;
    }
    batch->status = next_batch_fails ? FAILED : COMPLETED;
    next_batch_fails = 0;
    unfinished--;
    if (!(oldest = batch->next)) newest = &oldest;
    release(object);
}

METHOD(wait_until_completed) {
    REQUIRE(batch_of(self)->status != NOT_ENQUEUED); // Metal would hang
    while (batch_of(self)->status == COMMITTED) run_oldest();
    waits++;
    return 0;
}

METHOD(status) { return batch_of(self)->status; }
METHOD(error) { return batch_of(self)->status == FAILED ? (uintptr_t)lend_text(ERROR, "hang") : 0; }

const Method command_methods[] = {
    {DEVICE, "newCommandQueue", new_queue},
    {QUEUE, "commandBuffer", command_buffer},
    {BATCH, "computeCommandEncoder", compute_encoder},
    {BATCH, "blitCommandEncoder", blit_encoder},
    {ANY, "endEncoding", end_encoding},
    {BLIT_ENCODER, "copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:", copy},
    {COMPUTE_ENCODER, "setComputePipelineState:", set_pipeline},
    {COMPUTE_ENCODER, "setBuffer:offset:atIndex:", set_buffer},
    {COMPUTE_ENCODER, "setBytes:length:atIndex:", set_bytes},
    {COMPUTE_ENCODER, "dispatchThreadgroups:threadsPerThreadgroup:", dispatch},
    {BATCH, "commit", commit},
    {BATCH, "waitUntilCompleted", wait_until_completed},
    {BATCH, "status", status},
    {BATCH, "error", error},
    {0},
};
