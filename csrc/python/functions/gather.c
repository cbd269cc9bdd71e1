// The forms of gather, as Python functions.
#include "python/functions/gather.h"

#include "core/evaluate.h"
#include "core/rearrange.h"
#include "cpu/program/shortcut.h"
#include "python/parse/arguments.h"
#include "python/call/expression.h"
#include "python/call/fusion.h"
#include "python/module.h"
#include "python/objects/tensor.h"

#include <inttypes.h>

static Status parse_index(PyObject *object, const char *name, const View *x, View *index) {
    if (PyArray_Check(object)) return parse_tensor_like(object, view_device(x), index);
    TRY(compute_if_deferred(object));
    return parse_tensor(object, name, index);
}

// For an index that the gather takes as it is, so that inside fuse it need not be in memory.
static Status parse_plain_index(PyObject *object, const char *name, const View *x, View *index) {
    if (!can_stay_deferred(object, x)) return parse_index(object, name, x, index);
    view_share(index, tensor_view(object));
    return OK;
}

// An index of shape [N, 1] counts as one of shape [N].
static Status parse_index_list(PyObject *object, const View *x, View *index) {
    if (is_tensor(object) && tensor_view(object)->shape.rank == 1)
        return parse_plain_index(object, "index", x, index);
    TRY(parse_index(object, "index", x, index));
    if (index->shape.rank == 2 && index->shape.sizes[1] == 1) index->shape.rank = 1;
    return OK;
}

static Status load_index(Expression *expression, const GatherIndex *index, Value *value) {
    if (!is_deferred(&index->view)) return program_load(expression->program, &index->view, value);
    Fusion *fusion = expression->fusion;
    TRY(fusion_operand(fusion, &index->given, value));
    int added = index->view.shape.rank - index->given.shape.rank;
    return added ? program_add_last_axes(&fusion->program, value, added, fusion->is_covered) : OK;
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

static Status finish(Expression *expression, const Gather *gather, const Value *value, Call *call) {
    Status status = expression_finish(expression, value, call);
    if (status == INDEX_ERROR) TRY(gather_check_indices(gather));
    return status;
}

Status run_gather(const Gather *gather, Call *call) {
    SCOPED_VIEW(small);
    if (!current_fusion() && shortcut_gather(gather, &small))
        return tensor_wrap(&small, &call->result);
    SCOPED_EXPRESSION(expression);
    Value value;
    TRY(look_up(&expression, gather, &value));
    return finish(&expression, gather, &value, call);
}

static Status require_rank(const View *view, const char *name, int rank) {
    if (view->shape.rank == rank) return OK;
    return fail(VALUE_ERROR, "%s must be %d-dimensional, but has shape %s", name, rank,
                shape_text(&view->shape).text);
}

// For the usual arguments, which no Python code can change while they are read.
static bool try_select(PyObject *x, PyObject *index, PyObject *axis_argument, View *result) {
    int overflow = 0;
    if (!is_tensor(x) || !is_tensor(index) || !is_eager(tensor_view(x)) ||
        !is_eager(tensor_view(index)) ||
        (axis_argument != Py_None && !PyLong_CheckExact(axis_argument)))
        return false;
    long axis = axis_argument == Py_None ? 0 : PyLong_AsLongAndOverflow(axis_argument, &overflow);
    int rank = tensor_view(x)->shape.rank;
    return !overflow && axis >= -rank && axis < rank &&
           shortcut_select(tensor_view(x), tensor_view(index), (int)(axis < 0 ? axis + rank : axis),
                           result);
}

static Status select_along(Call *call, const View *x, const View *index, PyObject *axis_argument) {
    int axis = 0;
    TRY(axis_argument == Py_None ? normalize_axis(0, x->shape.rank, &axis)
                                 : parse_axis(axis_argument, x->shape.rank, &axis));
    Gather gather;
    TRY(describe_select(&gather, x, index, axis));
    return run_gather(&gather, call);
}

static Status pick_along(Call *call, PyObject *indices, PyObject *axis_argument, bool broadcast) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(index);
    int axis;
    Gather gather;
    TRY(parse_tensor(call->args[0], "the source", &x));
    TRY(parse_plain_index(indices, "indices", &x, &index));
    TRY(parse_axis(axis_argument, x.shape.rank, &axis));
    TRY(describe_along_axis(&gather, &x, &index, axis, broadcast));
    return run_gather(&gather, call);
}

static Status gather(Call *call) {
    SCOPED_VIEW(small);
    if (try_select(call->args[0], call->args[1], call->args[2], &small))
        return tensor_wrap(&small, &call->result);
    // Paddle also takes PyTorch's gather(x, dim, index).
    if (PyLong_Check(call->args[1]) && is_tensor(call->args[2]))
        return pick_along(call, call->args[2], call->args[1], false);
    SCOPED_VIEW(x);
    SCOPED_VIEW(index);
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_index_list(call->args[1], &x, &index));
    if (index.shape.rank > 1)
        return fail(VALUE_ERROR, "index must have shape [], [N] or [N, 1], not %s",
                    shape_text(&index.shape).text);
    return select_along(call, &x, &index, call->args[2]);
}

static Status index_select(Call *call) {
    SCOPED_VIEW(small);
    if (try_select(call->args[0], call->args[1], call->args[2], &small))
        return tensor_wrap(&small, &call->result);
    bool is_axis_first = PyLong_Check(call->args[1]) && is_tensor(call->args[2]);
    SCOPED_VIEW(x);
    SCOPED_VIEW(index);
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_index_list(call->args[is_axis_first ? 2 : 1], &x, &index));
    if (index.shape.rank == 0) TRY(view_insert_axis(&index, 0, 1));
    TRY(require_rank(&index, "index", 1));
    return select_along(call, &x, &index, call->args[is_axis_first ? 1 : 2]);
}

static Status gather_nd(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(index);
    Gather gather;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_index(call->args[1], "index", &x, &index));
    TRY(describe_coordinates(&gather, &x, &index));
    return run_gather(&gather, call);
}

static Status take_along_axis(Call *call) {
    bool broadcast;
    TRY(parse_flag(call->args[3], &broadcast));
    return pick_along(call, call->args[1], call->args[2], broadcast);
}

static Status index_sample(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(index);
    Gather gather;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_plain_index(call->args[1], "index", &x, &index));
    TRY(require_rank(&x, "x", 2));
    TRY(require_rank(&index, "index", 2));
    if (index.shape.sizes[0] != x.shape.sizes[0])
        return fail(VALUE_ERROR, "index, of shape %s, needs a row for each row of x, of shape %s",
                    shape_text(&index.shape).text, shape_text(&x.shape).text);
    TRY(describe_along_axis(&gather, &x, &index, 1, false));
    return run_gather(&gather, call);
}

// Wraps or clips indices into [0, count).
static Status bring_in_range(View *index, int64_t count, bool wraps) {
    SCOPED_PROGRAM(program);
    Value operands[3] = {[1] = number_value(integer_scalar(wraps ? count : 0)),
                         number_value(integer_scalar(count - 1))};
    TRY(program_load(&program, index, &operands[0]));
    TRY(program_cast(&program, &operands[0], DTYPE_INT64, &operands[0]));
    TRY(program_apply(&program, wraps ? OP_remainder : OP_clip, operands, &operands[0]));
    Shape shape = index->shape;
    view_release(index);
    return program_evaluate(&program, &shape, operands, 1, index);
}

static Status take(Call *call) {
    static const char *const modes[] = {"raise", "wrap", "clip", NULL};
    enum { RAISE, WRAP };
    int mode;
    SCOPED_VIEW(x);
    SCOPED_VIEW(index);
    TRY(parse_choice(call->args[2], "mode", modes, &mode));
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY((mode == RAISE ? parse_plain_index : parse_index)(call->args[1], "index", &x, &index));
    if (x.shape.rank != 1) TRY(view_flatten(&x));

    Gather gather;
    TRY(describe_select(&gather, &x, &index, 0));
    if (mode != RAISE && view_count(&x) > 0) {
        TRY(bring_in_range(&index, view_count(&x), mode == WRAP));
        TRY(describe_select(&gather, &x, &index, 0));
    }
    return run_gather(&gather, call);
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

static Status embedding(Call *call) {
    SCOPED_VIEW(weight);
    SCOPED_VIEW(ids);
    Gather gather;
    if (call->args[3] != Py_None)
        return fail(NOT_IMPLEMENTED_ERROR, "max_norm is not supported; normalise the weight first");
    TRY(parse_tensor(call->args[1], "weight", &weight));
    TRY(parse_plain_index(call->args[0], "x", &weight, &ids));
    TRY(require_rank(&weight, "weight", 2));
    TRY(describe_select(&gather, &weight, &ids, 0));
    if (call->args[2] == Py_None) return run_gather(&gather, call);

    int64_t padding, count = weight.shape.sizes[0];
    TRY(parse_integer(call->args[2], "padding_idx", &padding));
    if (padding < -count || padding >= count)
        return fail(VALUE_ERROR, "padding_idx %" PRId64 " is out of range for %" PRId64 " rows",
                    padding, count);
    SCOPED_EXPRESSION(expression);
    Value rows;
    TRY(look_up(&expression, &gather, &rows));
    TRY(blank_padding(&expression, &gather.indices[0], padding, &rows));
    return finish(&expression, &gather, &rows, call);
}

const FunctionSpec gather_functions[] = {
    {"gather", "x, index, axis=None, name=None, out=None", gather, METHOD | FUSABLE,
     "The slices of x at index along axis, by default the first. A 0-d index drops the axis."},
    {"gather_nd", "x, index, name=None", gather_nd, METHOD | FUSABLE,
     "The elements or slices of x at the coordinates along the last axis of index."},
    {"index_select", "x, index, axis=0, name=None, *, out=None", index_select, METHOD | FUSABLE,
     "The slices of x at a 1-d index along axis."},
    {"index_sample", "x, index", index_sample, METHOD | FUSABLE,
     "From each row of x, the elements that the same row of index names."},
    {"take", "x, index, mode='raise', name=None", take, METHOD | FUSABLE,
     "The elements of the flattened x at index; mode is 'raise', 'wrap' or 'clip'."},
    {"take_along_axis", "arr, indices, axis, broadcast=True, *, out=None", take_along_axis,
     METHOD | FUSABLE, "At each position, the element of arr that indices names along axis."},
    {"embedding",
     "x, weight, padding_idx=None, max_norm=None, norm_type=2.0, sparse=False, "
     "scale_grad_by_freq=False, name=None",
     embedding, FUSABLE, "The rows of weight at the ids in x; zeros for padding_idx."},
    {0},
};
