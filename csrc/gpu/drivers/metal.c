// The Metal runtime. Buffers are shared with the host, so a copy is a wait and a memcpy.
#include "gpu/drivers/metal_queue.h"
#include "gpu/drivers/metal_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    id device;
    MetalQueue queue;
} Session;

typedef struct {
    id pipeline;
    int64_t largest_group;
    bool is_buffer[MAX_ARGUMENTS];
} Kernel;

static Hardware describe(id device) {
    int64_t memory_bytes = (int64_t)SEND(device, memory_bytes);
    Hardware hardware = {
        .handle = SEND(device, retain),
        .is_gpu = true,
        .vector_bytes = GPU_VECTOR_BYTES,
        .memory_bytes = (size_t)memory_bytes,
        .largest_buffer = (size_t)smaller((int64_t)SEND(device, largest_buffer), memory_bytes),
        .argument_bytes = METAL_INLINE_BYTES,
    };
    (void)snprintf(hardware.model, sizeof hardware.model, "%s", SEND(SEND(device, name), text));
    return hardware;
}

static Status discover(PackageFolder package_folder, Hardware found[], int *count) {
    TRY(metal_load());
    SCOPED_POOL();
    SCOPED_ID(devices) = metal.copy_all_devices();
    *count = (int)smaller((int64_t)SEND(devices, count), MAX_DEVICES);
    for (int i = 0; i < *count; i++) found[i] = describe(SEND(devices, item, i));
    return *count ? OK : fail(RUNTIME_ERROR, "Metal lists no device");
}

static Status open_session(const Hardware *hardware, void **result) {
    SCOPED_POOL();
    Session *session = malloc(sizeof *session);
    if (!session) return fail(MEMORY_ERROR, "cannot allocate a session");
    session->device = hardware->handle;
    Status status = metal_queue_open(&session->queue, session->device);
    if (status == OK)
        *result = session;
    else
        free(session);
    return status;
}

static Status synchronize(void *opened) {
    SCOPED_POOL();
    return metal_queue_wait(&((Session *)opened)->queue);
}

static Status allocate(void *opened, size_t bytes, void **buffer) {
    SCOPED_POOL();
    *buffer = SEND(((Session *)opened)->device, new_buffer, bytes, MTLResourceStorageModeShared);
    return *buffer ? OK : fail(MEMORY_ERROR, "Metal cannot allocate a buffer");
}

// A queued command keeps its buffers and its pipeline alive.
static void release(void *opened, void *object) {
    SCOPED_POOL();
    SEND(object, release);
}

// Small data is queued from a copy, if it is in the whole words that Metal can copy.
static Status upload(void *opened, void *buffer, size_t offset, const void *from, size_t bytes) {
    Session *session = opened;
    SCOPED_POOL();
    SCOPED_ID(staging) = NULL;
    if (bytes > 0 && bytes <= LARGEST_STAGED_UPLOAD && (offset | bytes) % METAL_COPY_ALIGNMENT == 0)
        staging =
            SEND(session->device, new_filled_buffer, from, bytes, MTLResourceStorageModeShared);
    if (!staging) {
        TRY(metal_queue_wait(&session->queue));
        memcpy((char *)SEND(buffer, contents) + offset, from, bytes);
        return OK;
    }
    id encoder;
    TRY(metal_queue_begin(&session->queue, COPY_COMMAND, &encoder));
    SEND(encoder, copy, staging, 0, buffer, offset, bytes);
    metal_queue_end(&session->queue, encoder);
    return OK;
}

static Status download(void *opened, void *buffer, size_t offset, void *to, size_t bytes) {
    SCOPED_POOL();
    TRY(metal_queue_wait(&((Session *)opened)->queue));
    memcpy(to, (const char *)SEND(buffer, contents) + offset, bytes);
    return OK;
}

// Metal clears a new buffer.
static Status allocate_faults(void *opened, FaultFlags *flags) {
    return allocate(opened, sizeof(Faults), &flags->buffer);
}

static Status take_faults(void *opened, FaultFlags *flags) {
    SCOPED_POOL();
    TRY(metal_queue_wait(&((Session *)opened)->queue));
    Faults *shared = SEND(flags->buffer, contents);
    flags->found = *shared;
    *shared = (Faults){0};
    return OK;
}

static id string_of(const char *text) { return SEND(metal.find_class("NSString"), string, text); }

static Status build(id device, const char *source, Kernel *kernel) {
    id error = NULL;
    SCOPED_POOL();
    SCOPED_ID(options) = SEND(metal.find_class("MTLCompileOptions"), new);
    SEND(options, set_fast_math, false);
    SEND(options, set_language, MTLLanguageVersion2_3); // macOS 11's, whichever SDK built Python
    SCOPED_ID(library) = SEND(device, new_library, string_of(source), options, &error);
    SCOPED_ID(function) = SEND(library, new_function, string_of(KERNEL_NAME));
    kernel->pipeline = function ? SEND(device, new_pipeline, function, &error) : NULL;
    if (!kernel->pipeline)
        return fail(RUNTIME_ERROR, "Metal cannot compile a kernel: %s", metal_reason(error));
    kernel->largest_group = (int64_t)SEND(kernel->pipeline, largest_group);
    return OK;
}

// macOS keeps compiled kernels on disk by itself.
static Status compile(void *opened, const char *source, void **result) {
    Kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) return fail(MEMORY_ERROR, "cannot allocate a kernel");
    char *rewritten;
    Status status = metal_rewrite_head(source, &rewritten, kernel->is_buffer);
    if (status == OK) {
        status = build(((Session *)opened)->device, rewritten, kernel);
        free(rewritten);
    }
    if (status == OK)
        *result = kernel;
    else
        free(kernel);
    return status;
}

static void discard(void *opened, void *kernel) {
    release(opened, ((Kernel *)kernel)->pipeline);
    free(kernel);
}

// Lays the arguments that are not buffers out as the kernel's struct has them.
static Status pack_numbers(const Kernel *kernel, const Arguments *arguments,
                           char numbers[METAL_INLINE_BYTES], size_t *bytes) {
    *bytes = 0;
    for (int i = 0; i < arguments->count; i++) {
        const Argument *argument = &arguments->items[i];
        if (kernel->is_buffer[i]) continue;
        if (*bytes + argument->size > METAL_INLINE_BYTES)
            return fail(VALUE_ERROR,
                        "a Metal kernel takes at most %d bytes of numbers; fuse the function in "
                        "smaller parts",
                        METAL_INLINE_BYTES);
        memcpy(numbers + *bytes, argument_value(argument), argument->size);
        *bytes += (size_t)round_up(argument->size, NUMBER_ALIGNMENT);
    }
    return OK;
}

static Status launch(void *opened, void *compiled, const Arguments *arguments, int64_t items) {
    MetalQueue *queue = &((Session *)opened)->queue;
    const Kernel *kernel = compiled;
    char numbers[METAL_INLINE_BYTES];
    size_t bytes;
    TRY(pack_numbers(kernel, arguments, numbers, &bytes));
    int64_t group = arguments->group_size;
    if (group == 0) group = smaller(kernel->largest_group, GROUP_SIZE);

    id encoder;
    SCOPED_POOL();
    TRY(metal_queue_begin(queue, COMPUTE_COMMAND, &encoder));
    SEND(encoder, set_pipeline, kernel->pipeline);
    SEND(encoder, set_bytes, numbers, bytes, NUMBERS_SLOT);
    for (int i = 0, slot = FIRST_BUFFER_SLOT; i < arguments->count; i++) {
        if (!kernel->is_buffer[i]) continue;
        id buffer;
        memcpy((void *)&buffer, arguments->items[i].value, sizeof(void *));
        SEND(encoder, set_buffer, buffer, 0, slot++);
    }
    SEND(encoder, dispatch, (MTLSize){divide_up(items, group), 1, 1}, (MTLSize){group, 1, 1});
    metal_queue_end(queue, encoder);
    return OK;
}

const Runtime metal_runtime = {
    .name = "Metal",
    .dialect = metal_dialect,
    .discover = discover,
    .open = open_session,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .allocate_faults = allocate_faults,
    .take_faults = take_faults,
    .compile = compile,
    .discard = discard,
    .launch = launch,
    .synchronize = synchronize,
};
