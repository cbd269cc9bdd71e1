#include "core/storage.h"

#include <stdlib.h>

// A few spare headers, chained through `owner`, save small tensors the trip to malloc.
enum { MOST_SPARES = RECYCLE_MEMORY ? 64 : 0 };
static Storage *spares;
static int spare_count;

static Status create_header(Device *device, size_t bytes, Storage **result) {
    Storage *storage = spares;
    if (storage) {
        spares = storage->owner;
        spare_count--;
    } else if (!(storage = malloc(sizeof *storage))) {
        return fail(MEMORY_ERROR, "cannot allocate a tensor");
    }
    storage->references = 1;
    storage->device = device;
    storage->memory = storage->inline_data;
    storage->bytes = bytes;
    storage->read_only = false;
    storage->release_owner = NULL;
    *result = storage;
    return OK;
}

static void destroy_header(Storage *storage) {
    if (spare_count >= MOST_SPARES) {
        free(storage);
        return;
    }
    storage->owner = spares;
    spares = storage;
    spare_count++;
}

Status storage_allocate(Device *device, size_t bytes, Storage **result) {
    Storage *storage;
    TRY(create_header(device, bytes, &storage));
    bool fits_inline = RECYCLE_MEMORY && device == &host_device && bytes <= INLINE_STORAGE_BYTES;
    Status status = fits_inline ? OK : device->allocate(device, bytes, &storage->memory);
    if (status == OK)
        *result = storage;
    else
        destroy_header(storage);
    return status;
}

Status storage_borrow(Device *device, void *memory, size_t bytes, void (*release_owner)(void *),
                      void *owner, Storage **storage) {
    TRY(create_header(device, bytes, storage));
    (*storage)->memory = memory;
    (*storage)->release_owner = release_owner;
    (*storage)->owner = owner;
    return OK;
}

void storage_destroy(Storage *storage) {
    if (storage->release_owner)
        storage->release_owner(storage->owner);
    else if (storage->memory != storage->inline_data)
        storage->device->release(storage->device, storage->memory, storage->bytes);
    destroy_header(storage);
}
