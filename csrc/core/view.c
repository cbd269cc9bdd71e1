#include "core/view.h"

void view_set_contiguous_strides(View *view) {
    int64_t stride = 1;
    for (int axis = view->shape.rank - 1; axis >= 0; axis--) {
        view->strides[axis] = stride;
        stride *= larger(view->shape.sizes[axis], 1);
    }
}

Status view_allocate(View *view, Device *device, DType dtype, const Shape *shape) {
    TRY(shape_check(shape));
    view->offset = 0;
    view->dtype = dtype;
    view->shape = *shape;
    view_set_contiguous_strides(view);
    size_t bytes = (size_t)(shape_count(shape) * dtype_size(dtype));
    return storage_allocate(device, bytes, &view->storage);
}

// The bytes [*low, *high) that a view reaches, counted from its first element.
static void find_extent(const View *view, int64_t *low, int64_t *high) {
    int64_t size = dtype_size(view->dtype);
    *low = *high = 0;
    if (view_count(view) == 0) return;
    for (int axis = 0; axis < view->shape.rank; axis++) {
        int64_t reach = (view->shape.sizes[axis] - 1) * view->strides[axis] * size;
        *(reach < 0 ? low : high) += reach;
    }
    *high += size;
}

Status view_borrow(View *view, void *first, bool read_only, void (*release_owner)(void *),
                   void *owner) {
    TRY(shape_check(&view->shape));
    int64_t low, high;
    find_extent(view, &low, &high);
    TRY(storage_borrow(&host_device, (char *)first + low, (size_t)(high - low), release_owner,
                       owner, &view->storage));
    view->storage->read_only = read_only;
    view->offset = -low;
    return OK;
}

Status view_set_strides(View *view, const Shape *strides) {
    TRY(shape_check(&view->shape));
    if (strides->rank != view->shape.rank)
        return fail(VALUE_ERROR, "shape %s needs as many strides, not %s",
                    shape_text(&view->shape).text, shape_text(strides).text);
    int64_t item_size = dtype_size(view->dtype);
    if (view->offset % item_size)
        return fail(VALUE_ERROR, "the offset is in bytes, and must be that of a whole element");
    if (view_count(view) == 0) {
        view->offset = 0;
        view_set_contiguous_strides(view);
        return OK;
    }
    int64_t lowest = view->offset / item_size, highest = lowest, reach;
    bool overflows = false;
    for (int axis = 0; axis < strides->rank; axis++) {
        int64_t steps = view->shape.sizes[axis] - 1;
        view->strides[axis] = steps ? strides->sizes[axis] : 1;
        overflows |= __builtin_mul_overflow(steps, view->strides[axis], &reach);
        int64_t *end = reach < 0 ? &lowest : &highest;
        overflows |= __builtin_add_overflow(*end, reach, end);
    }
    if (!overflows && lowest >= 0 && highest < (int64_t)view->storage->bytes / item_size) return OK;
    return fail(VALUE_ERROR, "shape %s with strides %s reaches outside the tensor's memory",
                shape_text(&view->shape).text, shape_text(strides).text);
}

Status view_broadcast(View *view, const Shape *shape) {
    int added = shape->rank - view->shape.rank;
    bool fits = added >= 0;
    for (int axis = 0; fits && axis < view->shape.rank; axis++)
        fits =
            view->shape.sizes[axis] == 1 || view->shape.sizes[axis] == shape->sizes[axis + added];
    if (!fits)
        return fail(VALUE_ERROR, "shape %s does not broadcast to %s", shape_text(&view->shape).text,
                    shape_text(shape).text);
    TRY(shape_check(shape));

    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        bool kept = axis >= added && view->shape.sizes[axis - added] == shape->sizes[axis];
        view->strides[axis] = kept ? view->strides[axis - added] : 0;
    }
    view->shape = *shape;
    return OK;
}

Status view_insert_axis(View *view, int axis, int64_t size) {
    TRY(shape_append(&view->shape, size));
    for (int later = view->shape.rank - 1; later > axis; later--) {
        view->shape.sizes[later] = view->shape.sizes[later - 1];
        view->strides[later] = view->strides[later - 1];
    }
    view->shape.sizes[axis] = size;
    view->strides[axis] = 0;
    return OK;
}

void view_remove_axis(View *view, int axis) {
    view->shape.rank--;
    for (; axis < view->shape.rank; axis++) {
        view->shape.sizes[axis] = view->shape.sizes[axis + 1];
        view->strides[axis] = view->strides[axis + 1];
    }
}

// Two storages on the host can wrap the same borrowed memory, so there it compares addresses.
static int64_t first_address(const View *view) {
    return view_is_on_host(view) ? (int64_t)(intptr_t)view_data(view) : view->offset;
}

bool views_equal(const View *a, const View *b) {
    if (a->storage != b->storage || a->offset != b->offset || a->dtype != b->dtype ||
        !shapes_equal(&a->shape, &b->shape))
        return false;
    for (int axis = 0; axis < a->shape.rank; axis++)
        if (a->strides[axis] != b->strides[axis]) return false;
    return true;
}

bool views_may_overlap(const View *a, const View *b) {
    if (a->storage != b->storage && !a->storage->release_owner && !b->storage->release_owner)
        return false;
    if (view_device(a) != view_device(b)) return false;
    int64_t a_low, a_high, b_low, b_high, distance = first_address(b) - first_address(a);
    find_extent(a, &a_low, &a_high);
    find_extent(b, &b_low, &b_high);
    return a_low < distance + b_high && distance + b_low < a_high;
}

Status view_check_writable(const View *view) {
    if (view->storage->read_only) return fail(VALUE_ERROR, "the tensor's memory is read-only");
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->strides[axis] == 0 && view->shape.sizes[axis] > 1 && view_count(view) > 0)
            return fail(VALUE_ERROR,
                        "the tensor repeats one element along axis %d, so it cannot be written "
                        "to; clone it first",
                        axis);
    return OK;
}
