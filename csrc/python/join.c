// Joining tensors along an axis, and taking them apart.
#include "python/everyday.h"

#include "base/machine.h"
#include "core/promotion.h"
#include "core/rearrange.h"
#include "cpu/concat.h"
#include "python/arguments.h"
#include "python/tensor.h"

#include <inttypes.h>

typedef struct {
    View *views;
    Py_ssize_t count;
} Pieces;

static void release_pieces(Pieces *pieces) {
    while (pieces->count) view_release(&pieces->views[--pieces->count]);
    PyMem_Free(pieces->views);
}

static Status parse_pieces(PyObject *object, Pieces *pieces) {
    if (!PyList_Check(object) && !PyTuple_Check(object))
        return fail(TYPE_ERROR, "x must be a list or tuple of tensors, not %s", type_name(object));
    Py_ssize_t count = PySequence_Fast_GET_SIZE(object);
    if (count == 0) return fail(VALUE_ERROR, "x must hold at least one tensor");
    pieces->views = PyMem_New(View, (size_t)count);
    if (!pieces->views) return fail(MEMORY_ERROR, "no memory for a list of %zd tensors", count);
    for (View *view = pieces->views; pieces->count < count; view++, pieces->count++) {
        TRY(parse_tensor(PySequence_Fast_GET_ITEM(object, pieces->count), "each item of x", view));
    }
    return OK;
}

static Status join(const View pieces[], Py_ssize_t count, int axis, View *result) {
    Shape shape = pieces[0].shape;
    DType dtype = pieces[0].dtype;
    Device *device = view_device(&pieces[0]);
    for (const View *piece = pieces + 1; piece < pieces + count; piece++) {
        Shape others = piece->shape;
        others.sizes[axis] = shape.sizes[axis];
        if (!shapes_equal(&others, &shape))
            return fail(VALUE_ERROR, "shapes %s and %s differ in more than axis %d",
                        shape_text(&pieces[0].shape).text, shape_text(&piece->shape).text, axis);
        if (view_device(piece) != device)
            return fail(VALUE_ERROR, "the tensors are on different devices, %s and %s",
                        device->name, view_device(piece)->name);
        if (piece->dtype != dtype) dtype = promote_dtypes(dtype, piece->dtype);
        shape.sizes[axis] += piece->shape.sizes[axis];
        TRY(shape_check(&shape));
    }
    TRY(view_allocate(result, device, dtype, &shape));
    return concat_into(result, pieces, count, axis);
}

static Status add_stacked_axis(Pieces *pieces, int axis) {
    Shape shape = pieces->views[0].shape;
    for (View *piece = pieces->views; piece < pieces->views + pieces->count; piece++) {
        if (!shapes_equal(&piece->shape, &shape))
            return fail(VALUE_ERROR, "shapes %s and %s differ", shape_text(&shape).text,
                        shape_text(&piece->shape).text);
        TRY(view_insert_axis(piece, axis, 1));
    }
    return OK;
}

// The variant is the number of axes that are added: 0 for concat and 1 for stack.
static Status concat(Call *call) {
    __attribute__((cleanup(release_pieces))) Pieces pieces = {0};
    SCOPED_VIEW(result);
    int axis;
    TRY(parse_pieces(call->args[0], &pieces));
    TRY(parse_axis(call->args[1], pieces.views[0].shape.rank + call->spec->variant, &axis));
    if (call->spec->variant) TRY(add_stacked_axis(&pieces, axis));
    TRY(join(pieces.views, pieces.count, axis, &result));
    return tensor_wrap(&result, &call->result);
}

// Replaces x with a copy whose end has come round to its start.
static Status roll_along(View *x, int axis, int64_t shift) {
    int64_t size = x->shape.sizes[axis];
    int64_t wrapped = size ? (shift % size + size) % size : 0;
    SCOPED_VIEW(old);
    view_move(&old, x);
    View parts[2] = {old, old};
    view_slice(&parts[0], axis, size - wrapped, wrapped, 1);
    view_slice(&parts[1], axis, 0, size - wrapped, 1);
    return join(parts, 2, axis, x);
}

static Status roll(Call *call) {
    SCOPED_VIEW(x);
    Shape shifts, axes = {0};
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_integers(call->args[1], "shifts", &shifts));
    if (call->args[2] != Py_None) TRY(parse_integers(call->args[2], "axis", &axes));
    if (shifts.rank != larger(axes.rank, 1))
        return fail(VALUE_ERROR, "shifts %s must have one entry for each of the axes %s",
                    shape_text(&shifts).text, shape_text(&axes).text);
    Shape shape = x.shape;
    if (axes.rank == 0) TRY(view_reshape(&x, &(Shape){1, {view_count(&x)}}));
    for (int i = 0; i < shifts.rank; i++) {
        int axis;
        TRY(normalize_axis(axes.sizes[i], x.shape.rank, &axis));
        TRY(roll_along(&x, axis, shifts.sizes[i]));
    }
    TRY(view_reshape(&x, &shape));
    return tensor_wrap(&x, &call->result);
}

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

const FunctionSpec join_functions[] = {
    {"concat", "x, axis=0, name=None, *, out=None", concat, 0,
     "The tensors of x, end to end along an axis."},
    {"stack", "x, axis=0, name=None, *, out=None", concat, 0,
     "The tensors of x, side by side along a new axis.", 1},
    {"roll", "x, shifts, axis=None, name=None", roll, METHOD,
     "x shifted round along each axis, or as if flat."},
    {"split", "x, num_or_sections, axis=0, name=None", split, METHOD,
     "Copies of that many equal sections, or of sections with those sizes, of which one may be "
     "-1."},
    {"chunk", "x, chunks, axis=0, name=None", split, METHOD,
     "Copies of that many equal sections of x."},
    {"unstack", "x, axis=0, num=None", unstack, METHOD, "A copy of x at each position of an axis."},
    {"unbind", "input, axis=0", unbind, METHOD, "A view of input at each position of an axis."},
    {0},
};
