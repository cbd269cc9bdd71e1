// x[key], x[key] = value, len and iteration, and the functions that stand for a slice.
#include "python/module.h"

#include "core/copy.h"
#include "core/evaluate.h"
#include "core/rearrange.h"
#include "python/parse/arguments.h"
#include "python/cpython/errors.h"
#include "python/call/fusion.h"
#include "python/functions/gather.h"
#include "python/objects/numpy_bridge.h"
#include "python/parse/selection.h"
#include "python/objects/tensor.h"
#include "python/tensor_type.h"

static Status gather_by_deferred_key(Call *call) {
    SCOPED_VIEW(x);
    Gather gather;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(describe_select(&gather, &x, tensor_view(call->args[1]), 0));
    return run_gather(&gather, call);
}

static Status get_item(Call *call) {
    const View *x = tensor_view(call->args[0]);
    if (current_fusion() && x->shape.rank > 0 && can_stay_deferred(call->args[1], x))
        return gather_by_deferred_key(call);
    SCOPED_SELECTION(selection);
    TRY(parse_selection(call->args[0], call->args[1], &selection));
    if (selection.index_count) return gather_selection(&selection, call);
    return tensor_wrap(&selection.view, &call->result);
}

static void drop_extra_axes(View *value, int rank) {
    while (value->shape.rank > rank && value->shape.sizes[0] == 1) view_remove_axis(value, 0);
}

// x[mask] = one value is `where` in place, which needs no list of positions.
static Status fill_masked(const Selection *selection, const View *value) {
    const View *target = &selection->view;
    View mask = selection->indices[0], single = *value;
    single.shape.rank = 0;
    while (selection->axes[0] + mask.shape.rank < target->shape.rank)
        TRY(view_insert_axis(&mask, mask.shape.rank, 1));
    SCOPED_PROGRAM(program);
    Value operands[3];
    TRY(program_load(&program, &mask, &operands[0]));
    TRY(program_load(&program, &single, &operands[1]));
    TRY(program_load(&program, target, &operands[2]));
    TRY(program_apply(&program, OP_where, operands, &operands[0]));
    return program_assign(&program, &operands[0], target);
}

static Status array_over_copy(const View *view, PyObject **array) {
    SCOPED_VIEW(copy);
    TRY(view_copy(&copy, view, &host_device, view->dtype));
    return array_over_view(&copy, true, array);
}

// NumPy does the writing: it checks every index first, and the last of equal indices wins.
// It trusts the indices from then on, so it gets copies, which no other thread can change.
static Status scatter_with_numpy(const Selection *selection, const Gather *gather,
                                 const View *value) {
    const View *target = &selection->view;
    SCOPED_OBJECT(key);
    SCOPED_OBJECT(array);
    SCOPED_OBJECT(values);
    int first = selection->first_picked;
    TRY(own(PyTuple_New(first + gather->index_count), &key));
    for (int axis = 0; axis < first + gather->index_count; axis++) {
        PyObject *item;
        TRY(axis < first ? own(PySlice_New(NULL, NULL, NULL), &item)
                         : array_over_copy(&gather->indices[axis - first].given, &item));
        PyTuple_SET_ITEM(key, axis, item);
    }
    TRY(array_over_view(target, true, &array));
    TRY(views_may_overlap(value, target) ? array_over_copy(value, &values)
                                         : array_over_view(value, true, &values));
    if (PyObject_SetItem(array, key, values) == 0) return OK;
    if (!PyErr_ExceptionMatches(PyExc_IndexError)) return ALREADY_RAISED;
    PyErr_Clear();
    TRY(gather_check_indices(gather));
    return fail(INDEX_ERROR, "an index changed while it was in use");
}

static Status scatter_selection(Selection *selection, View *value) {
    const View *target = &selection->view;
    TRY(view_check_writable(target));
    if (value->dtype != target->dtype || view_device(value) != view_device(target))
        TRY(view_convert(value, view_device(target), target->dtype));
    if (selection->index_count == 1 && selection->indices[0].dtype == DTYPE_BOOL &&
        view_count(value) == 1 && !dtype_is_float8(target->dtype))
        return fill_masked(selection, value);
    if (!view_is_on_host(target))
        return fail(NOT_IMPLEMENTED_ERROR,
                    "assigning through index tensors runs on the CPU only, not on %s; call .cpu()",
                    view_device(target)->name);

    Gather gather;
    TRY(describe_selection(selection, &gather));
    drop_extra_axes(value, gather.shape.rank);
    View stretched = *value;
    TRY(view_broadcast(&stretched, &gather.shape));
    if (shape_count(&gather.shape) == 0) return gather_check_indices(&gather);
    return scatter_with_numpy(selection, &gather, value);
}

static Status set_item(Call *call) {
    SCOPED_SELECTION(selection);
    SCOPED_VIEW(value);
    TRY(parse_selection(call->args[0], call->args[1], &selection));
    TRY(parse_value_for(call->args[2], &selection.view, &value));
    if (selection.index_count) return scatter_selection(&selection, &value);
    drop_extra_axes(&value, selection.view.shape.rank);
    return view_assign(&selection.view, &value);
}

static const FunctionSpec get_spec = {"__getitem__", "x, key", get_item, FUSABLE};
static const FunctionSpec set_spec = {"__setitem__", "x, key, value", set_item};

static PyObject *subscript(PyObject *self, PyObject *key) {
    return call_spec(&get_spec, (PyObject *[]){self, key}, NULL);
}

static int assign_subscript(PyObject *self, PyObject *key, PyObject *value) {
    SCOPED_OBJECT(none);
    none = value ? call_spec(&set_spec, (PyObject *[]){self, key, value}, NULL)
                 : raise_status("__delitem__", fail(TYPE_ERROR, "elements cannot be deleted"));
    return none ? 0 : -1;
}

static PyObject *item_at(PyObject *self, Py_ssize_t position) {
    SCOPED_OBJECT(key);
    key = PyLong_FromSsize_t(position);
    return key ? subscript(self, key) : NULL;
}

static Py_ssize_t length(PyObject *self) {
    const Shape *shape = &describe_tensor(self, SIZES)->shape;
    if (shape->rank > 0) return shape->sizes[0];
    raise_status("len", fail(TYPE_ERROR, "a 0-d tensor has no length"));
    return -1;
}

static PyObject *iterate(PyObject *self) {
    if (describe_tensor(self, SIZES)->shape.rank > 0) return PySeqIter_New(self);
    return raise_status("__iter__", fail(TYPE_ERROR, "a 0-d tensor has nothing to iterate over"));
}

const PyType_Slot subscript_slots[] = {
    {Py_mp_subscript, subscript},
    {Py_mp_ass_subscript, assign_subscript},
    {Py_sq_item, item_at},
    {Py_mp_length, length},
    {Py_sq_length, length},
    {Py_tp_iter, iterate},
    {0},
};

// The variant says whether the strides are among the arguments.
static Status slice(Call *call) {
    SCOPED_VIEW(x);
    Shape axes, starts, ends, steps;
    TRY(parse_tensor(call->args[0], "input", &x));
    TRY(parse_integers(call->args[1], "axes", &axes));
    TRY(parse_integers(call->args[2], "starts", &starts));
    TRY(parse_integers(call->args[3], "ends", &ends));
    bool strided = call->spec->variant;
    if (strided) TRY(parse_integers(call->args[4], "strides", &steps));
    if (starts.rank != axes.rank || ends.rank != axes.rank || (strided && steps.rank != axes.rank))
        return fail(VALUE_ERROR, "each list needs one entry for each of the axes %s",
                    shape_text(&axes).text);
    for (int i = 0; i < axes.rank; i++) {
        int axis;
        int64_t step = strided ? larger(steps.sizes[i], -INT64_MAX) : 1;
        TRY(normalize_axis(axes.sizes[i], x.shape.rank, &axis));
        if (step == 0) return fail(VALUE_ERROR, "strides %s hold a 0", shape_text(&steps).text);
        slice_axis(&x, axis, starts.sizes[i], ends.sizes[i], step);
    }
    return tensor_wrap(&x, &call->result);
}

const FunctionSpec slice_functions[] = {
    {"slice", "input, axes, starts, ends", slice, VIEW_METHOD,
     "A view of input from starts to ends along the axes."},
    {"strided_slice", "x, axes, starts, ends, strides, name=None", slice, VIEW_METHOD,
     "A view of x from starts to ends in steps of strides along the axes.", true},
    {0},
};
