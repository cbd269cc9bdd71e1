// Joining tensors along an axis; a roll joins the two ends of one.
#include "python/module.h"

#include "core/copy.h"
#include "core/primitives/concat.h"
#include "core/promotion.h"
#include "core/rearrange.h"
#include "python/parse/arguments.h"
#include "python/cpython/errors.h"
#include "python/objects/tensor.h"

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
    for (View *view = pieces->views; pieces->count < count; view++, pieces->count++)
        TRY(parse_tensor(PySequence_Fast_GET_ITEM(object, pieces->count), "each item of x", view));
    return OK;
}

// Pieces that need a cast or a transposition are copied one at a time, as are those of a GPU.
static Status join(const View pieces[], Py_ssize_t count, int axis, View *result) {
    DType dtype = pieces[0].dtype;
    Device *device = view_device(&pieces[0]);
    bool in_one_pass = find_routine(device, &concat_primitive) != NULL;
    for (const View *piece = pieces; piece < pieces + count; piece++) {
        int64_t stride;
        if (view_device(piece) != device)
            return fail(VALUE_ERROR, "the tensors are on different devices, %s and %s",
                        device->name, view_device(piece)->name);
        in_one_pass &= piece->dtype == dtype && is_band(piece, axis, &stride);
        if (piece->dtype != dtype) dtype = promote_dtypes(dtype, piece->dtype);
    }
    if (in_one_pass) return job_run(&(Job){&concat_primitive, &axis, pieces, count}, result);

    Shape shape;
    TRY(joined_shape(pieces, count, axis, &shape));
    TRY(view_allocate(result, device, dtype, &shape));
    for (int64_t i = 0, start = 0; i < count; start += pieces[i++].shape.sizes[axis]) {
        View part = *result;
        view_slice(&part, axis, start, pieces[i].shape.sizes[axis], 1);
        TRY(view_assign(&part, &pieces[i]));
    }
    return OK;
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
    if (axes.rank == 0) TRY(view_flatten(&x));
    for (int i = 0; i < shifts.rank; i++) {
        int axis;
        TRY(normalize_axis(axes.sizes[i], x.shape.rank, &axis));
        TRY(roll_along(&x, axis, shifts.sizes[i]));
    }
    TRY(view_reshape(&x, &shape));
    return tensor_wrap(&x, &call->result);
}

const FunctionSpec join_functions[] = {
    {"concat", "x, axis=0, name=None, *, out=None", concat, 0,
     "The tensors of x, end to end along an axis."},
    {"stack", "x, axis=0, name=None, *, out=None", concat, 0,
     "The tensors of x, side by side along a new axis.", 1},
    {"roll", "x, shifts, axis=None, name=None", roll, METHOD,
     "x shifted round along each axis, or as if flat."},
    {0},
};
