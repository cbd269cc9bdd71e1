#include "core/rearrange.h"

#include "core/copy.h"

bool view_try_reshape(View *view, const Shape *shape) {
    if (view_is_contiguous(view)) {
        view->shape = *shape;
        view_set_contiguous_strides(view);
        return true;
    }
    // From the last axis on, each new axis takes its share of a run of evenly spaced elements.
    // A run that has too few left is extended by the next old axis, if that keeps it even.
    int64_t strides[MAX_RANK], left = 1, stride = 1;
    int old = view->shape.rank;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        int64_t size = shape->sizes[axis];
        while (left % size != 0) {
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): both shapes have as many elements
            if (view->shape.sizes[--old] == 1) continue;
            if (left == 1) stride = view->strides[old];
            if (view->strides[old] != stride * left) return false;
            left *= view->shape.sizes[old];
        }
        strides[axis] = stride;
        stride *= size;
        left /= size;
    }
    view->shape = *shape;
    for (int axis = 0; axis < shape->rank; axis++) view->strides[axis] = strides[axis];
    return true;
}

Status view_reshape(View *view, const Shape *shape) {
    if (view_try_reshape(view, shape)) return OK;
    TRY(view_replace_with_copy(view));
    view_try_reshape(view, shape);
    return OK;
}

Shape shape_merged(const Shape *shape, int first, int end) {
    Shape merged = {.rank = shape->rank - (end - first) + 1};
    merged.sizes[first] = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (axis < first)
            merged.sizes[axis] = shape->sizes[axis];
        else if (axis < end)
            merged.sizes[first] *= shape->sizes[axis];
        else
            merged.sizes[first + 1 + axis - end] = shape->sizes[axis];
    }
    return merged;
}

void view_permute(View *view, const int order[]) {
    View old = *view;
    for (int axis = 0; axis < old.shape.rank; axis++) {
        view->shape.sizes[axis] = old.shape.sizes[order[axis]];
        view->strides[axis] = old.strides[order[axis]];
    }
}

void view_move_axis(View *view, int from, int to) {
    int64_t size = view->shape.sizes[from], stride = view->strides[from];
    for (int axis = from, step = from < to ? 1 : -1; axis != to; axis += step) {
        view->shape.sizes[axis] = view->shape.sizes[axis + step];
        view->strides[axis] = view->strides[axis + step];
    }
    view->shape.sizes[to] = size;
    view->strides[to] = stride;
}

void view_swap_axes(View *view, int a, int b) {
    int64_t size = view->shape.sizes[a], stride = view->strides[a];
    view->shape.sizes[a] = view->shape.sizes[b];
    view->strides[a] = view->strides[b];
    view->shape.sizes[b] = size;
    view->strides[b] = stride;
}

void view_slice(View *view, int axis, int64_t start, int64_t count, int64_t step) {
    view->shape.sizes[axis] = count;
    // An empty view has no first element to move to, and a lone step may be of any size.
    if (view_count(view) > 0) view->offset += start * view->strides[axis] * dtype_size(view->dtype);
    if (count > 1) view->strides[axis] *= step;
}

void view_select(View *view, int axis, int64_t position) {
    view_slice(view, axis, position, 1, 1);
    view_remove_axis(view, axis);
}

static bool is_aligned_for(const View *view, DType dtype) {
    if (view->offset % dtype_size(dtype) != 0) return false;
    int64_t alignment = dtype_size(dtype_real_part(dtype));
    return !view_is_on_host(view) || (uintptr_t)view_data(view) % (uintptr_t)alignment == 0;
}

bool view_try_reinterpret(View *view, DType dtype) {
    int64_t old_size = dtype_size(view->dtype), new_size = dtype_size(dtype);
    View result = *view;
    result.dtype = dtype;
    if (!is_aligned_for(view, dtype)) return false;
    if (old_size != new_size) {
        int last = view->shape.rank - 1;
        if (last < 0) return false;
        if (view->shape.sizes[last] > 1 && view->strides[last] != 1) return false;
        int64_t row_bytes = view->shape.sizes[last] * old_size;
        if (row_bytes % new_size != 0) return false;
        result.shape.sizes[last] = row_bytes / new_size;
        result.strides[last] = 1;
        for (int axis = 0; axis < last; axis++) {
            int64_t stride_bytes = view->strides[axis] * old_size;
            if (view->shape.sizes[axis] > 1 && stride_bytes % new_size != 0) return false;
            result.strides[axis] = stride_bytes / new_size;
        }
        if (shape_check(&result.shape) != OK) return false;
    }
    *view = result;
    return true;
}
