#include "functions/gather.h"

#include "core/evaluate.h"
#include "core/rearrange.h"
#include "functions/expression.h"

#include <inttypes.h>

static Status load_index(Expression *expression, const GatherIndex *index, Value *value) {
    if (!is_deferred(&index->view)) return program_load(expression->program, &index->view, value);
    Fusion *fusion = expression->work->fusion;
    TRY(fusion_operand(fusion, &index->given, value));
    int added = index->view.shape.rank - index->given.shape.rank;
    return added ? program_add_last_axes(&fusion->program, value, added, covered_nodes(fusion))
                 : OK;
}

static Status look_up(Expression *expression, const Gather *gather, Value *value) {
    expression->shape = gather->shape;
    expression->has_tensor = true;
    const GatherIndex *index = gather->indices;
    if (gather->index_count != 1 || !is_deferred(&index->view))
        return program_gather(expression->program, gather, value);
    TRY(load_index(expression, index, value));
    TRY(program_index(expression->program, value, index->bound, index->stride, NULL, value));
    return program_lookup(expression->program, &gather->source, value, value);
}

static Status finish(Expression *expression, const Gather *gather, const Value *value,
                     View *result) {
    Status status = expression_finish(expression, value, result);
    if (status == INDEX_ERROR) TRY(gather_check_indices(gather));
    return status;
}

Status run_gather(const Work *work, const Gather *gather, View *result) {
    if (!work->fusion && shortcut_gather(gather, result)) return OK;
    SCOPED_EXPRESSION(expression, work);
    Value value;
    TRY(look_up(&expression, gather, &value));
    return finish(&expression, gather, &value, result);
}

static Status require_rank(const View *view, const char *name, int rank) {
    if (view->shape.rank == rank) return OK;
    return fail(VALUE_ERROR, "%s must be %d-dimensional, but has shape %s", name, rank,
                shape_text(&view->shape).text);
}

Status select_slices(const Work *work, const View *x, const View *index, int64_t axis,
                     View *result) {
    int along;
    Gather gather;
    TRY(normalize_axis(axis, x->shape.rank, &along));
    TRY(describe_select(&gather, x, index, along));
    return run_gather(work, &gather, result);
}

// An index of shape [N, 1] counts as one of shape [N].
static View as_list(const View *index) {
    View list = *index;
    if (list.shape.rank == 2 && list.shape.sizes[1] == 1) list.shape.rank = 1;
    return list;
}

Status gather_slices(const Work *work, const View *x, const View *index, int64_t axis,
                     View *result) {
    View list = as_list(index);
    if (list.shape.rank > 1)
        return fail(VALUE_ERROR, "index must have shape [], [N] or [N, 1], not %s",
                    shape_text(&list.shape).text);
    return select_slices(work, x, &list, axis, result);
}

Status index_select(const Work *work, const View *x, const View *index, int64_t axis,
                    View *result) {
    View list = as_list(index);
    if (list.shape.rank == 0) TRY(view_insert_axis(&list, 0, 1));
    TRY(require_rank(&list, "index", 1));
    return select_slices(work, x, &list, axis, result);
}

Status gather_nd(const Work *work, const View *x, const View *index, View *result) {
    Gather gather;
    TRY(describe_coordinates(&gather, x, index));
    return run_gather(work, &gather, result);
}

Status take_along_axis(const Work *work, const View *x, const View *index, int64_t axis,
                       bool broadcast, View *result) {
    int along;
    Gather gather;
    TRY(normalize_axis(axis, x->shape.rank, &along));
    TRY(describe_along_axis(&gather, x, index, along, broadcast));
    return run_gather(work, &gather, result);
}

Status index_sample(const Work *work, const View *x, const View *index, View *result) {
    TRY(require_rank(x, "x", 2));
    TRY(require_rank(index, "index", 2));
    if (index->shape.sizes[0] != x->shape.sizes[0])
        return fail(VALUE_ERROR, "index, of shape %s, needs a row for each row of x, of shape %s",
                    shape_text(&index->shape).text, shape_text(&x->shape).text);
    return take_along_axis(work, x, index, 1, false, result);
}

// Wraps or clips indices into [0, count).
static Status bring_in_range(const View *index, int64_t count, bool wraps, View *result) {
    SCOPED_PROGRAM(program);
    Value operands[3] = {[1] = number_value(integer_scalar(wraps ? count : 0)),
                         number_value(integer_scalar(count - 1))};
    TRY(program_load(&program, index, &operands[0]));
    TRY(program_cast(&program, &operands[0], DTYPE_INT64, &operands[0]));
    TRY(program_apply(&program, wraps ? OP_remainder : OP_clip, operands, &operands[0]));
    return program_evaluate(&program, &index->shape, operands, 1, result);
}

// Looks up positions in x as if it were flat, by turning each into coordinates. These round down,
// so the first is negative, or out of range, exactly when the position is.
static Status look_up_flat(Expression *expression, const Gather *gather, const View *x,
                           Value *value) {
    Program *program = expression->program;
    expression->shape = gather->shape;
    expression->has_tensor = true;
    Value rest, coordinate, offset;
    TRY(load_index(expression, gather->indices, &rest));
    TRY(program_cast(program, &rest, DTYPE_INT64, &rest));
    for (int last = x->shape.rank - 1, axis = last; axis >= 0; axis--) {
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no rank passes MAX_RANK
        int64_t size = x->shape.sizes[axis];
        Value operands[2] = {rest, number_value(integer_scalar(size))};
        coordinate = rest;
        if (axis > 0) {
            TRY(program_apply(program, OP_remainder, operands, &coordinate));
            TRY(program_apply(program, OP_floor_divide, operands, &rest));
        }
        TRY(program_index(program, &coordinate, size, x->strides[axis],
                          axis == last ? NULL : &offset, &offset));
    }
    return program_lookup(program, &gather->source, &offset, value);
}

// Whether a flat copy of x costs no more than working out the coordinates of each index.
static bool is_worth_flattening(const View *x, const View *index) {
    enum { FEW = 1024, COPIES_PER_LOOKUP = 8 };
    return (view_count(x) - FEW) / COPIES_PER_LOOKUP <= view_count(index);
}

// `flat` has one axis. Unless `unflat` is null, its elements are looked up there instead.
static Status take_from(const Work *work, const View *flat, const View *unflat, const View *index,
                        TakeMode mode, View *result) {
    SCOPED_VIEW(in_range);
    Gather gather;
    TRY(describe_select(&gather, flat, index, 0));
    if (mode != TAKE_RAISE && view_count(flat) > 0) {
        TRY(bring_in_range(index, view_count(flat), mode == TAKE_WRAP, &in_range));
        TRY(describe_select(&gather, flat, &in_range, 0));
    }
    if (!unflat) return run_gather(work, &gather, result);
    SCOPED_EXPRESSION(expression, work);
    Value value;
    TRY(look_up_flat(&expression, &gather, unflat, &value));
    return finish(&expression, &gather, &value, result);
}

Status take(const Work *work, View *x, const View *index, TakeMode mode, View *result) {
    if (x->shape.rank != 1 && is_worth_flattening(x, index)) TRY(view_flatten(x));
    if (x->shape.rank == 1 || view_try_reshape(x, &(Shape){1, {view_count(x)}}))
        return take_from(work, x, NULL, index, mode, result);
    View flat = {x->storage, x->offset, x->dtype, {1, {view_count(x)}}};
    return take_from(work, &flat, x, index, mode, result);
}

static Status blank_padding(Expression *expression, const GatherIndex *ids, int64_t padding,
                            Value *rows) {
    Value test[2], choice[3] = {[2] = *rows};
    Program *program = expression->program;
    TRY(load_index(expression, ids, &test[0]));
    test[1] = number_value(integer_scalar(ids->bound));
    TRY(program_apply(program, OP_remainder, test, &test[0]));
    test[1] = number_value(integer_scalar(padding < 0 ? padding + ids->bound : padding));
    TRY(program_apply(program, OP_equal, test, &choice[0]));

    // float8 takes no ops, and passes through float32 unchanged.
    DType dtype = rows->dtype;
    if (dtype_is_float8(dtype)) TRY(program_cast(program, rows, DTYPE_FLOAT32, &choice[2]));
    choice[1] = number_value((Scalar){.kind = KIND_BOOL});
    TRY(program_apply(program, OP_where, choice, rows));
    return program_cast(program, rows, dtype, rows);
}

Status embedding(const Work *work, const View *ids, const View *weight, const int64_t *padding,
                 View *result) {
    Gather gather;
    TRY(require_rank(weight, "weight", 2));
    TRY(describe_select(&gather, weight, ids, 0));
    if (!padding) return run_gather(work, &gather, result);

    int64_t count = weight->shape.sizes[0];
    if (*padding < -count || *padding >= count)
        return fail(VALUE_ERROR, "padding_idx %" PRId64 " is out of range for %" PRId64 " rows",
                    *padding, count);
    SCOPED_EXPRESSION(expression, work);
    Value rows;
    TRY(look_up(&expression, &gather, &rows));
    TRY(blank_padding(&expression, &gather.indices[0], *padding, &rows));
    return finish(&expression, &gather, &rows, result);
}
