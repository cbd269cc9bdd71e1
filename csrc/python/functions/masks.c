// Where a mask holds, and the elements there.
#include "python/module.h"

#include "core/rearrange.h"
#include "functions/nonzero.h"
#include "python/parse/arguments.h"
#include "python/parse/selection.h"
#include "python/objects/tensor.h"

static Status nonzero(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(coordinates);
    SCOPED_OBJECT(tuple);
    bool as_tuple;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_flag(call->args[1], &as_tuple));
    if (as_tuple && x.shape.rank == 0) TRY(view_insert_axis(&x, 0, 1));
    TRY(find_nonzero(&x, &coordinates));
    if (!as_tuple) return tensor_wrap(&coordinates, &call->result);

    TRY(own(PyTuple_New(x.shape.rank), &tuple));
    for (int axis = 0; axis < x.shape.rank; axis++) {
        View column = coordinates;
        PyObject *tensor;
        view_select(&column, 1, axis);
        TRY(x.shape.rank == 1 ? tensor_share(&column, &tensor) : tensor_copy(&column, &tensor));
        PyTuple_SET_ITEM(tuple, axis, tensor);
    }
    call->result = Py_NewRef(tuple);
    return OK;
}

static Status masked_select(Call *call) {
    SCOPED_SELECTION(selection);
    View *x = &selection.view, *mask = &selection.indices[0];
    TRY(parse_tensor(call->args[0], "x", x));
    TRY(parse_tensor(call->args[1], "mask", mask));
    selection.index_count = 1;
    selection.axes[0] = selection.user_axes[0] = 0;
    if (mask->dtype != DTYPE_BOOL)
        return fail(TYPE_ERROR, "mask must be bool, not %s", dtype_name(mask->dtype));
    Shape shape = {1, {1}};
    TRY(shape_broadcast(&shape, &x->shape));
    TRY(shape_broadcast(&shape, &mask->shape));
    TRY(view_broadcast(x, &shape));
    TRY(view_broadcast(mask, &shape));
    return gather_selection(&selection, call);
}

const FunctionSpec mask_functions[] = {
    {"nonzero", "x, as_tuple=False, *, out=None", nonzero, METHOD,
     "The coordinates of the non-zero elements: a row for each, or a tensor for each axis."},
    {"masked_select", "x, mask, name=None, *, out=None", masked_select, METHOD,
     "The elements of x where mask holds, in one dimension; the two broadcast together."},
    {0},
};
