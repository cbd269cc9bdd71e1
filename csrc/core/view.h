// A tensor without its Python object: strided elements of one storage.
#pragma once

#include "base/dtype.h"
#include "base/shape.h"
#include "core/storage.h"

// A view holds one reference to its storage, or none while `storage` is null. A plain copy of the
// struct borrows that reference, which is the cheap way to look at the same data in another shape.
typedef struct {
    Storage *storage;
    int64_t offset; // of the first element, in bytes
    DType dtype;
    Shape shape;
    int64_t strides[MAX_RANK]; // in elements; zero and negative strides are allowed
} View;

static inline void view_release(View *view) {
    Storage *storage = view->storage;
    view->storage = NULL;
    if (storage) storage_release(storage);
}

// Declares an empty view that is released when it goes out of scope.
#define SCOPED_VIEW(name)                                                                          \
    View name __attribute__((cleanup(view_release)));                                              \
    (name).storage = NULL

static inline void view_share(View *copy, const View *view) {
    *copy = *view;
    storage_retain(view->storage);
}

static inline void view_move(View *to, View *from) {
    *to = *from;
    from->storage = NULL;
}

// Moves `from` into a view that holds a reference. Dropping that may run any code, so it comes
// last.
static inline void view_replace(View *view, View *from) {
    Storage *old = view->storage;
    view_move(view, from);
    storage_release(old);
}

static inline Device *view_device(const View *view) { return view->storage->device; }
static inline bool view_is_on_host(const View *view) { return view_device(view) == &host_device; }
static inline int64_t view_count(const View *view) { return shape_count(&view->shape); }

// For a view on the host.
static inline char *view_data(const View *view) {
    return (char *)view->storage->memory + view->offset;
}

static inline bool view_is_contiguous(const View *view) {
    int64_t expected = 1;
    bool contiguous = true;
    for (int axis = view->shape.rank - 1; axis >= 0; axis--) {
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no rank passes MAX_RANK
        contiguous &= view->strides[axis] == expected || view->shape.sizes[axis] == 1;
        expected *= view->shape.sizes[axis];
    }
    return contiguous || expected == 0;
}

// Whether a result of this kind can be written into the view's own memory.
static inline bool view_matches(const View *view, Device *device, DType dtype, const Shape *shape) {
    return view->dtype == dtype && view_device(view) == device && shapes_equal(&view->shape, shape);
}

// Makes a contiguous view of new, uninitialised storage.
Status view_allocate(View *view, Device *device, DType dtype, const Shape *shape);

// Completes a view whose dtype, shape and strides are set, over host memory that starts at its
// first element and is someone else's; see storage_borrow.
Status view_borrow(View *view, void *first, bool read_only, void (*release_owner)(void *),
                   void *owner);

// These change how a view reads its storage, and nothing else.
void view_set_contiguous_strides(View *view);
Status view_set_strides(View *view, const Shape *strides); // checks them, the shape and the offset
Status view_broadcast(View *view, const Shape *shape);
Status view_insert_axis(View *view, int axis, int64_t size); // with stride 0
void view_remove_axis(View *view, int axis);                 // keeping its first position

// Whether the two read the same storage in the same way.
bool views_equal(const View *a, const View *b);

// False only if the two certainly share no byte.
bool views_may_overlap(const View *a, const View *b);

// Refuses read-only memory, and views in which two positions share an element.
Status view_check_writable(const View *view);
