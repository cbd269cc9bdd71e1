// Taking a tensor apart along an axis.
#include "python/module.h"

#include "base/machine.h"
#include "core/rearrange.h"
#include "python/parse/arguments.h"
#include "python/cpython/errors.h"
#include "python/objects/tensor.h"

#include <inttypes.h>

// An empty tensor can be taken apart into any number of pieces, so this refuses at once what would
// otherwise fill memory slowly.
static Status check_piece_count(int64_t count) {
    enum { FEW = 1 << 20 };
    if (count <= FEW || (size_t)count <= usable_memory() / (sizeof(Tensor) + sizeof(Storage)))
        return OK;
    return fail(MEMORY_ERROR, "there is no memory for %" PRId64 " tensors", count);
}

static Status append_section(PyObject *list, const View *x, int axis, int64_t start, int64_t size) {
    SCOPED_OBJECT(tensor);
    View section = *x;
    view_slice(&section, axis, start, size, 1);
    TRY(tensor_copy(&section, &tensor));
    return check(PyList_Append(list, tensor));
}

static Status split_evenly(PyObject *list, const View *x, int axis, PyObject *number) {
    int64_t count, size = x->shape.sizes[axis];
    TRY(parse_integer(number, "the number of sections", &count));
    if (count <= 0 || size % count != 0)
        return fail(VALUE_ERROR,
                    "axis %d of size %" PRId64 " does not split into %" PRId64 " equal sections",
                    axis, size, count);
    TRY(check_piece_count(count));
    for (int64_t i = 0; i < count; i++) {
        TRY(append_section(list, x, axis, i * (size / count), size / count));
        TRY(check(PyErr_CheckSignals()));
    }
    return OK;
}

static Status split_into_sizes(PyObject *list, const View *x, int axis, PyObject *sizes) {
    int64_t total = x->shape.sizes[axis], left = total, size, unknown_count = 0;
    Py_ssize_t count = PyTuple_GET_SIZE(sizes);
    for (Py_ssize_t i = 0; i < count && left >= 0; i++) {
        TRY(parse_integer(PyTuple_GET_ITEM(sizes, i), "a section", &size));
        unknown_count += size == -1;
        if (size != -1) left = size < 0 ? -1 : left - size;
    }
    bool fits = left >= 0 && (unknown_count == 1 || (unknown_count == 0 && left == 0));
    // The sizes are checked again as they are used, since reading one can run any code.
    for (Py_ssize_t i = 0, start = 0; fits && i < count; i++, start += size) {
        TRY(parse_integer(PyTuple_GET_ITEM(sizes, i), "a section", &size));
        if (size == -1) size = left;
        fits = size >= 0 && size <= total - start;
        if (fits) TRY(append_section(list, x, axis, start, size));
    }
    if (fits) return OK;
    return fail(VALUE_ERROR, "sections %s do not add up to the size %" PRId64 " of axis %d",
                object_text(sizes).text, total, axis);
}

static Status split(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_OBJECT(list);
    SCOPED_OBJECT(sizes);
    int axis;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axis(call->args[2], x.shape.rank, &axis));
    TRY(own(PyList_New(0), &list));
    if (PyList_Check(call->args[1]) || PyTuple_Check(call->args[1])) {
        TRY(own(PySequence_Tuple(call->args[1]), &sizes));
        TRY(split_into_sizes(list, &x, axis, sizes));
    } else {
        TRY(split_evenly(list, &x, axis, call->args[1]));
    }
    call->result = Py_NewRef(list);
    return OK;
}

typedef Status (*Wrap)(const View *view, PyObject **tensor);

static Status list_positions(const View *x, int axis, Wrap wrap, PyObject **result) {
    SCOPED_OBJECT(list);
    TRY(check_piece_count(x->shape.sizes[axis]));
    TRY(own(PyList_New(0), &list));
    for (int64_t i = 0; i < x->shape.sizes[axis]; i++) {
        SCOPED_OBJECT(tensor);
        View part = *x;
        view_select(&part, axis, i);
        TRY(wrap(&part, &tensor));
        TRY(check(PyList_Append(list, tensor)));
        TRY(check(PyErr_CheckSignals()));
    }
    *result = Py_NewRef(list);
    return OK;
}

static Status unbind(Call *call) {
    SCOPED_VIEW(x);
    int axis;
    TRY(parse_tensor(call->args[0], "input", &x));
    TRY(parse_axis(call->args[1], x.shape.rank, &axis));
    return list_positions(&x, axis, tensor_share, &call->result);
}

static Status unstack(Call *call) {
    SCOPED_VIEW(x);
    int axis;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_axis(call->args[1], x.shape.rank, &axis));
    int64_t count = x.shape.sizes[axis];
    if (call->args[2] != Py_None) TRY(parse_integer(call->args[2], "num", &count));
    if (count != x.shape.sizes[axis])
        return fail(VALUE_ERROR, "num is %" PRId64 ", but axis %d has size %" PRId64, count, axis,
                    x.shape.sizes[axis]);
    return list_positions(&x, axis, tensor_copy, &call->result);
}

const FunctionSpec split_functions[] = {
    {"split", "x, num_or_sections, axis=0, name=None", split, METHOD,
     "Copies of that many equal sections, or of sections with those sizes, of which one may be "
     "-1."},
    {"chunk", "x, chunks, axis=0, name=None", split, METHOD,
     "Copies of that many equal sections of x."},
    {"unstack", "x, axis=0, num=None", unstack, METHOD, "A copy of x at each position of an axis."},
    {"unbind", "input, axis=0", unbind, METHOD, "A view of input at each position of an axis."},
    {0},
};
