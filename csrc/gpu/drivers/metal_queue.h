// One in-order queue of Metal commands, which any thread may use from within a SCOPED_POOL.
//
// A command buffer costs far more than a command, so commands are committed in batches.
#pragma once

#include "base/os/os.h"
#include "gpu/drivers/metal_api.h"

enum { MOST_BATCHES_IN_FLIGHT = 32 }; // Metal's own queue blocks at 64

typedef struct {
    Monitor monitor;
    id handle;
    id open_batch; // null if it would be empty
    int command_count, in_flight_count;
    id in_flight[MOST_BATCHES_IN_FLIGHT]; // oldest first
    char failure[200];                    // of the first batch that failed
} MetalQueue;

typedef enum { COMPUTE_COMMAND, COPY_COMMAND } CommandKind;

Status metal_queue_open(MetalQueue *queue, id device);

// Gives the encoder of one command. If it succeeds, the queue is locked until metal_queue_end.
Status metal_queue_begin(MetalQueue *queue, CommandKind kind, id *encoder);
void metal_queue_end(MetalQueue *queue, id encoder);

// Waits for every command so far. Once one has failed this always fails, because there is no
// telling which tensors it left unwritten.
Status metal_queue_wait(MetalQueue *queue);
