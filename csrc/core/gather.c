#include "core/gather.h"

#include "core/copy.h"
#include "core/evaluate.h"

#include <inttypes.h>

static void begin(Gather *gather, const View *x) {
    gather->source = *x;
    gather->index_count = 0;
}

static Status check_index_dtype(const View *index) {
    if (index->dtype == DTYPE_INT32 || index->dtype == DTYPE_INT64) return OK;
    return fail(TYPE_ERROR, "an index must be int32 or int64, not %s", dtype_name(index->dtype));
}

// Adds an index along `axis` of x, whose own axes come `trailing` before the result's last.
static Status add_index(Gather *gather, const View *x, const View *index, int axis, int trailing) {
    TRY(check_index_dtype(index));
    GatherIndex *added = &gather->indices[gather->index_count++];
    added->view = added->given = *index;
    added->axis = axis;
    added->bound = x->shape.sizes[axis];
    added->stride = x->strides[axis];
    while (trailing--) TRY(view_insert_axis(&added->view, added->view.shape.rank, 1));
    return OK;
}

// Puts axes of shape `picked` in the place of `count` axes of the source.
static Status replace_axes(Gather *gather, int first_axis, int count, const Shape *picked) {
    View *source = &gather->source;
    while (count--) view_remove_axis(source, first_axis);
    for (int axis = 0; axis < picked->rank; axis++)
        TRY(view_insert_axis(source, first_axis + axis, picked->sizes[axis]));
    gather->shape = source->shape;
    return shape_check(&gather->shape);
}

Status describe_select_many(Gather *gather, const View *x, const View indices[], int count,
                            int first_axis) {
    Shape picked = {0};
    for (int k = 0; k < count; k++) TRY(shape_broadcast(&picked, &indices[k].shape));
    begin(gather, x);
    TRY(replace_axes(gather, first_axis, count, &picked));
    for (int k = 0; k < count; k++)
        TRY(add_index(gather, x, &indices[k], first_axis + k, x->shape.rank - first_axis - count));
    return OK;
}

Status describe_select(Gather *gather, const View *x, const View *index, int axis) {
    return describe_select_many(gather, x, index, 1, axis);
}

Status describe_coordinates(Gather *gather, const View *x, const View *index) {
    TRY(check_index_dtype(index));
    int last = index->shape.rank - 1;
    if (last < 0) return fail(VALUE_ERROR, "index must have at least one dimension");
    if (index->shape.sizes[last] > x->shape.rank)
        return fail(VALUE_ERROR, "index has %" PRId64 " coordinates, but x has shape %s",
                    index->shape.sizes[last], shape_text(&x->shape).text);

    int count = (int)index->shape.sizes[last];
    View coordinate = *index;
    view_remove_axis(&coordinate, last);
    begin(gather, x);
    TRY(replace_axes(gather, 0, count, &coordinate.shape));
    for (int axis = 0; axis < count; axis++) {
        TRY(add_index(gather, x, &coordinate, axis, x->shape.rank - count));
        coordinate.offset += index->strides[last] * dtype_size(index->dtype);
    }
    return OK;
}

Status describe_along_axis(Gather *gather, const View *x, const View *index, int axis,
                           bool broadcast) {
    if (index->shape.rank != x->shape.rank)
        return fail(VALUE_ERROR, "an index of shape %s needs the rank of the tensor, of shape %s",
                    shape_text(&index->shape).text, shape_text(&x->shape).text);
    begin(gather, x);
    gather->shape = index->shape;
    for (int other = 0; other < x->shape.rank; other++) {
        int64_t available = x->shape.sizes[other], *wanted = &gather->shape.sizes[other];
        if (other == axis || (broadcast && available == 1))
            gather->source.strides[other] = 0;
        else if (broadcast && *wanted == 1)
            *wanted = available;
        else if (broadcast ? *wanted != available : *wanted > available)
            return fail(VALUE_ERROR, "an index of shape %s does not fit shape %s along axis %d",
                        shape_text(&index->shape).text, shape_text(&x->shape).text, other);
    }
    gather->source.shape = gather->shape;
    TRY(shape_check(&gather->shape));
    return add_index(gather, x, index, axis, 0);
}

Status program_gather(Program *program, const Gather *gather, Value *result) {
    if (gather->index_count == 0) return program_load(program, &gather->source, result);
    bool has_nowhere_to_look = shape_count(&gather->shape) == 0;
    for (int k = 0; k < gather->index_count; k++)
        has_nowhere_to_look |= gather->indices[k].bound == 0;
    if (has_nowhere_to_look) TRY(gather_check_indices(gather));

    Value index, offset;
    for (int k = 0; k < gather->index_count; k++) {
        const GatherIndex *along = &gather->indices[k];
        TRY(program_load(program, &along->view, &index));
        TRY(program_index(program, &index, along->bound, along->stride, k ? &offset : NULL,
                          &offset));
    }
    return program_lookup(program, &gather->source, &offset, result);
}

static Status check_index(const GatherIndex *index) {
    SCOPED_VIEW(dense);
    TRY(view_copy(&dense, &index->given, &host_device, DTYPE_INT64));
    const int64_t *values = (const int64_t *)view_data(&dense);
    int64_t count = view_count(&dense), bad = 0;
    while (bad < count && values[bad] >= -index->bound && values[bad] < index->bound) bad++;
    if (bad == count) return OK;

    Shape position = dense.shape;
    for (int axis = 0; axis < position.rank; axis++)
        position.sizes[axis] = bad / dense.strides[axis] % dense.shape.sizes[axis];
    return fail(INDEX_ERROR,
                "index %" PRId64 " at position %s is out of range for axis %d of size %" PRId64,
                values[bad], shape_text(&position).text, index->axis, index->bound);
}

Status gather_check_indices(const Gather *gather) {
    for (int k = 0; k < gather->index_count; k++) TRY(check_index(&gather->indices[k]));
    return OK;
}

Status gather_evaluate(const Gather *gather, View *result) {
    SCOPED_PROGRAM(program);
    Value value;
    TRY(program_gather(&program, gather, &value));
    Status status = program_evaluate(&program, &gather->shape, &value, 1, result);
    if (status == INDEX_ERROR) TRY(gather_check_indices(gather));
    return status;
}
