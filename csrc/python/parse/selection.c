#include "python/parse/selection.h"

#include "core/copy.h"
#include "core/rearrange.h"
#include "functions/nonzero.h"
#include "python/parse/arguments.h"
#include "python/cpython/errors.h"
#include "python/call/fusion.h"
#include "python/functions/gather.h"
#include "python/objects/tensor.h"

#include <inttypes.h>

// Every axis may be indexed, and as many added again, besides an Ellipsis.
enum { MAX_ITEMS = 2 * MAX_RANK + 1 };

typedef enum { INTEGER, SLICE, NEW_AXIS, ELLIPSIS, INDEX } ItemKind;

typedef struct {
    ItemKind kind;
    Py_ssize_t start, stop, step; // an integer is in `start`
} Item;

void selection_release(Selection *selection) {
    view_release(&selection->view);
    while (selection->index_count) view_release(&selection->indices[--selection->index_count]);
}

void slice_axis(View *view, int axis, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t step) {
    Py_ssize_t count = PySlice_AdjustIndices(view->shape.sizes[axis], &start, &stop, step);
    view_slice(view, axis, start, count, step);
}

static Status parse_integer_item(PyObject *object, Item *item) {
    item->kind = INTEGER;
    item->start = PyNumber_AsSsize_t(object, PyExc_IndexError);
    return item->start == -1 && PyErr_Occurred() ? ALREADY_RAISED : OK;
}

static Status parse_index_item(PyObject *object, Selection *selection, Item *item) {
    SCOPED_VIEW(index);
    Device *device = view_device(&selection->view);
    TRY(compute_if_deferred(object));
    TRY(parse_tensor_like(object, device, &index));
    Kind kind = dtype_kind(index.dtype);
    if (kind == KIND_INT && index.shape.rank == 0) return parse_integer_item(object, item);
    // An empty list has no dtype of its own.
    if (kind > KIND_INT && (is_tensor(object) || view_count(&index) > 0))
        return fail(TYPE_ERROR, "an index must hold integers or bools, not %s",
                    dtype_name(index.dtype));
    if (selection->index_count == MAX_RANK)
        return fail(INDEX_ERROR, "there are more than %d index tensors", MAX_RANK);

    DType dtype = kind == KIND_BOOL || index.dtype == DTYPE_INT32 ? index.dtype : DTYPE_INT64;
    if (dtype != index.dtype || device != view_device(&index))
        TRY(view_convert(&index, device, dtype));
    item->kind = INDEX;
    view_move(&selection->indices[selection->index_count++], &index);
    return OK;
}

static Status parse_item(PyObject *object, Selection *selection, Item *item) {
    if (PyLong_CheckExact(object)) return parse_integer_item(object, item);
    if (PySlice_Check(object)) {
        item->kind = SLICE;
        return check(PySlice_Unpack(object, &item->start, &item->stop, &item->step));
    }
    if (object == Py_None || object == Py_Ellipsis) {
        item->kind = object == Py_None ? NEW_AXIS : ELLIPSIS;
        return OK;
    }
    if (is_tensor(object) || PyArray_Check(object) || PyList_Check(object) ||
        PyTuple_Check(object) || PyRange_Check(object) || PyBool_Check(object) ||
        PyArray_IsScalar(object, Bool))
        return parse_index_item(object, selection, item);
    if (PyIndex_Check(object)) return parse_integer_item(object, item);
    return fail(TYPE_ERROR,
                "an index must be an integer, slice, None, Ellipsis, list or tensor, not %s",
                type_name(object));
}

static int axes_picked_by(const View *index) {
    return index->dtype == DTYPE_BOOL ? index->shape.rank : 1;
}

// How many axes the items leave for an Ellipsis.
static Status count_spare_axes(const Selection *selection, const Item items[], int count,
                               int *spare) {
    int used = 0, ellipses = 0;
    for (int i = 0; i < count; i++) {
        used += items[i].kind == INTEGER || items[i].kind == SLICE;
        ellipses += items[i].kind == ELLIPSIS;
    }
    for (int k = 0; k < selection->index_count; k++) used += axes_picked_by(&selection->indices[k]);
    *spare = selection->view.shape.rank - used;
    if (ellipses > 1) return fail(INDEX_ERROR, "an index can hold only one Ellipsis");
    if (*spare < 0)
        return fail(INDEX_ERROR, "%d axes are indexed, but the tensor has shape %s", used,
                    shape_text(&selection->view.shape).text);
    return OK;
}

static Status select_position(View *view, int axis, int user_axis, int64_t position) {
    int64_t size = view->shape.sizes[axis];
    if (position < -size || position >= size)
        return fail(INDEX_ERROR, "index %" PRId64 " is out of range for axis %d of size %" PRId64,
                    position, user_axis, size);
    view_select(view, axis, position < 0 ? position + size : position);
    return OK;
}

// A 0-d mask picks along a new axis of its own.
static Status place_mask(View *view, int axis, View *mask) {
    if (mask->shape.rank == 0) {
        TRY(view_insert_axis(mask, 0, 1));
        return view_insert_axis(view, axis, 1);
    }
    Shape covered = mask->shape;
    for (int i = 0; i < covered.rank; i++) covered.sizes[i] = view->shape.sizes[axis + i];
    if (shapes_equal(&covered, &mask->shape)) return OK;
    return fail(INDEX_ERROR, "a mask of shape %s does not match the sizes %s that it indexes",
                shape_text(&mask->shape).text, shape_text(&covered).text);
}

Status parse_selection(PyObject *tensor, PyObject *key, Selection *selection) {
    View *view = &selection->view;
    TRY(parse_tensor(tensor, "x", view));
    bool several = PyTuple_Check(key);
    if (several && PyTuple_GET_SIZE(key) > MAX_ITEMS)
        return fail(INDEX_ERROR, "an index of %zd items is too long", PyTuple_GET_SIZE(key));

    Item items[MAX_ITEMS];
    int count = several ? (int)PyTuple_GET_SIZE(key) : 1, spare;
    for (int i = 0; i < count; i++)
        TRY(parse_item(several ? PyTuple_GET_ITEM(key, i) : key, selection, &items[i]));
    TRY(count_spare_axes(selection, items, count, &spare));

    // New axes come last, so that the rank is never higher on the way than at the end.
    int axis = 0, user_axis = 0, k = 0, new_axes[MAX_ITEMS], new_count = 0;
    for (const Item *item = items; item < items + count; item++) {
        switch (item->kind) {
        case INTEGER: TRY(select_position(view, axis, user_axis++, item->start)); break;
        case SLICE:
            slice_axis(view, axis++, item->start, item->stop, item->step);
            user_axis++;
            break;
        case ELLIPSIS:
            axis += spare;
            user_axis += spare;
            break;
        case NEW_AXIS:
            new_axes[new_count] = axis + new_count;
            new_count++;
            break;
        case INDEX:
            selection->axes[k] = axis + new_count;
            selection->user_axes[k] = user_axis;
            View *index = &selection->indices[k++];
            user_axis += axes_picked_by(index);
            if (index->dtype == DTYPE_BOOL) TRY(place_mask(view, axis, index));
            axis += axes_picked_by(index);
        }
    }
    for (int i = 0; i < new_count; i++) TRY(view_insert_axis(view, new_axes[i], 1));
    return OK;
}

// A mask over axes that can be read as one needs one index instead of several.
static Status merge_masked_axes(Selection *selection, int k) {
    View *mask = &selection->indices[k];
    int first = selection->axes[k], rank = mask->shape.rank;
    Shape merged = shape_merged(&selection->view.shape, first, first + rank);
    if (!view_try_reshape(&selection->view, &merged)) return OK;
    while (++k < selection->index_count) selection->axes[k] -= rank - 1;
    return view_flatten(mask);
}

Status describe_selection(Selection *selection, Gather *gather) {
    View indices[MAX_RANK];
    int axes[MAX_RANK] = {0}, user_axes[MAX_RANK] = {0}, count = 0;
    for (int k = 0; k < selection->index_count; k++) {
        View *index = &selection->indices[k];
        bool is_mask = index->dtype == DTYPE_BOOL;
        if (is_mask) {
            if (current_fusion())
                return refuse_to_fuse("the shape of its result depends on values");
            SCOPED_VIEW(mask);
            TRY(merge_masked_axes(selection, k));
            view_move(&mask, index);
            TRY(find_nonzero(&mask, index));
        }
        for (int i = 0; i < (is_mask ? index->shape.sizes[1] : 1); i++, count++) {
            indices[count] = *index;
            if (is_mask) view_select(&indices[count], 1, i);
            axes[count] = selection->axes[k] + i;
            user_axes[count] = selection->user_axes[k] + i;
        }
    }
    // Picked axes that are apart have no one place in the result, so they go first.
    int first = axes[0];
    for (int k = 1; k < count; k++)
        if (axes[k] != axes[k - 1] + 1) first = 0;
    for (int k = 0; k < count; k++) view_move_axis(&selection->view, axes[k], first + k);
    selection->first_picked = first;

    Shape picked = {0};
    for (int k = 0; k < count; k++)
        if (shape_broadcast(&picked, &indices[k].shape) != OK) return INDEX_ERROR;
    TRY(describe_select_many(gather, &selection->view, indices, count, first));
    for (int k = 0; k < count; k++) gather->indices[k].axis = user_axes[k];
    return OK;
}

Status gather_selection(Selection *selection, Call *call) {
    Gather gather;
    TRY(describe_selection(selection, &gather));
    return run_gather(&gather, call);
}
