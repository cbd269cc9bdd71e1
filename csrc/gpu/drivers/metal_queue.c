#include "gpu/drivers/metal_queue.h"

#include <stdio.h>

enum { COMMANDS_IN_BATCH = 16 };

Status metal_queue_open(MetalQueue *queue, id device) {
    *queue = (MetalQueue){.handle = SEND(device, new_queue)};
    os_monitor_reset(&queue->monitor);
    return queue->handle ? OK : fail(RUNTIME_ERROR, "Metal cannot create a queue");
}

static void retire_finished(MetalQueue *queue) {
    int kept = 0;
    for (int i = 0; i < queue->in_flight_count; i++) {
        id batch = queue->in_flight[i];
        NSInteger status = SEND(batch, status);
        if (status == MTLCommandBufferStatusError && !queue->failure[0])
            (void)snprintf(queue->failure, sizeof queue->failure, "%s",
                           metal_reason(SEND(batch, error)));
        if (status == MTLCommandBufferStatusError || status == MTLCommandBufferStatusCompleted)
            SEND(batch, release);
        else
            queue->in_flight[kept++] = batch;
    }
    queue->in_flight_count = kept;
}

static void commit(MetalQueue *queue) {
    if (!queue->open_batch) return;
    if (queue->in_flight_count == MOST_BATCHES_IN_FLIGHT) SEND(queue->in_flight[0], wait);
    retire_finished(queue);
    SEND(queue->open_batch, commit);
    queue->in_flight[queue->in_flight_count++] = queue->open_batch;
    queue->open_batch = NULL;
    queue->command_count = 0;
}

Status metal_queue_begin(MetalQueue *queue, CommandKind kind, id *encoder) {
    os_lock(&queue->monitor);
    if (!queue->open_batch) queue->open_batch = SEND(SEND(queue->handle, command_buffer), retain);
    *encoder = kind == COPY_COMMAND ? SEND(queue->open_batch, blit_encoder)
                                    : SEND(queue->open_batch, compute_encoder);
    if (*encoder) return OK;
    os_unlock(&queue->monitor);
    return fail(RUNTIME_ERROR, "Metal cannot start a command");
}

void metal_queue_end(MetalQueue *queue, id encoder) {
    SEND(encoder, end_encoding);
    if (++queue->command_count == COMMANDS_IN_BATCH) commit(queue);
    os_unlock(&queue->monitor);
}

// The wait itself is outside the lock, so that other threads can queue meanwhile.
Status metal_queue_wait(MetalQueue *queue) {
    id awaited[MOST_BATCHES_IN_FLIGHT];
    os_lock(&queue->monitor);
    commit(queue);
    int count = queue->in_flight_count;
    for (int i = 0; i < count; i++) awaited[i] = SEND(queue->in_flight[i], retain);
    os_unlock(&queue->monitor);

    for (int i = 0; i < count; i++) {
        SEND(awaited[i], wait);
        SEND(awaited[i], release);
    }

    os_lock(&queue->monitor);
    retire_finished(queue);
    bool has_failed = queue->failure[0];
    os_unlock(&queue->monitor);
    if (!has_failed) return OK;
    return fail(RUNTIME_ERROR,
                "Metal could not finish its work (%s), so this device's tensors cannot be trusted; "
                "start a new process",
                queue->failure);
}
