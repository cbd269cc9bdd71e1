#include "gpu/program/arguments.h"

#include "gpu/buffer_cache.h"

#include <string.h>

enum { NONE = -1 };

typedef struct {
    Arguments *arguments;
    size_t bytes; // of all that were added, whether or not they fit
    bool wide, overflowed;
} Listing;

static void add(Listing *listing, const char *type, const char *name, int owner, int axis,
                const void *value, size_t size) {
    listing->bytes = (size_t)round_up((int64_t)listing->bytes, (int64_t)size) + size;
    listing->overflowed |= listing->arguments->count == MAX_ARGUMENTS;
    if (listing->overflowed) return;
    Argument *argument = &listing->arguments->items[listing->arguments->count++];
    *argument = (Argument){type, name, (int16_t)owner, (int16_t)axis, (uint8_t)size};
    memcpy(argument->value, value, size);
}

static void add_index(Listing *listing, const char *name, int owner, int axis, int64_t value) {
    int32_t narrow = (int32_t)value;
    if (listing->wide)
        add(listing, "Index", name, owner, axis, &value, sizeof value);
    else
        add(listing, "Index", name, owner, axis, &narrow, sizeof narrow);
}

// GPUs divide slowly. For n below 2^31, n / size is (HIGH_PRODUCT(n, multiplier) + n) >> shift.
static void add_divisor(Listing *listing, int axis, int64_t size) {
    add_index(listing, "size", NONE, axis, size);
    if (listing->wide) return;
    int32_t shift = 0;
    while ((int64_t)1 << shift < size) shift++;
    uint32_t multiplier = (uint32_t)(((((int64_t)1 << shift) - size) << 32) / size + 1);
    add(listing, "UInt32", "multiplier", NONE, axis, &multiplier, sizeof multiplier);
    add(listing, "Int32", "shift", NONE, axis, &shift, sizeof shift);
}

static void add_node_values(Listing *listing, const Node *node, int number) {
    if (node->kind == NODE_CONSTANT) {
        const DTypeInfo *dtype = &dtype_info[node->dtype];
        add(listing, dtype->element_type, "constant", number, NONE, node->constant, dtype->size);
    } else if (node->kind == NODE_INDEX) {
        add(listing, "Int64", "bound", number, NONE, &node->bound, sizeof node->bound);
        add_index(listing, "step", number, NONE, node->stride);
    }
}

Status list_arguments(Arguments *arguments, const Program *program, const Plan *plan,
                      const Schedule *schedule, void *faults, size_t byte_limit) {
    Listing listing = {.arguments = arguments, .wide = schedule->wide};
    arguments->count = arguments->group_size = 0;
    for (int i = 0; i < program->view_count; i++) {
        const View *view = &program->views[i];
        const Buffer *buffer = view->storage->memory;
        add(&listing, "GLOBAL char *", "memory", i, NONE, (const void *)&buffer->handle,
            sizeof buffer->handle);
        add(&listing, "Int64", "start", i, NONE, &view->offset, sizeof view->offset);
    }
    if (program->can_fail)
        add(&listing, "GLOBAL Faults *", "faults", NONE, NONE, (const void *)&faults,
            sizeof faults);
    int tile_axis = schedule->tile_axis;
    add_index(&listing, "end", NONE, NONE, tile_axis ? plan->sizes[0] : plan_positions(plan));
    if (tile_axis) add_index(&listing, "rows", NONE, NONE, plan->sizes[tile_axis]);
    for (int axis = 0; axis < plan->rank - 1; axis++)
        add_divisor(&listing, axis, count_steps(schedule, plan, axis));
    for (int i = 0; i < program->view_count; i++)
        for (int axis = 0; schedule->access[i] != ACCESS_DENSE && axis < plan->rank; axis++)
            add_index(&listing, "stride", i, axis, plan->strides[i][axis]);
    for (int i = 0; i < program->node_count; i++) add_node_values(&listing, &program->nodes[i], i);

    if (listing.overflowed || listing.bytes > byte_limit)
        return fail(VALUE_ERROR,
                    "a kernel on %s takes at most %d arguments in %zu bytes, too few for this "
                    "many tensors and numbers; fuse the function in smaller parts",
                    program->device->name, MAX_ARGUMENTS, byte_limit);
    return OK;
}
