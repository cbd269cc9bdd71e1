// Where a mask holds, and the elements there.
#include "python/functions/lists.h"

#include "core/rearrange.h"
#include "functions/nonzero.h"
#include "functions/selection.h"
#include "python/call/result.h"
#include "python/parse/arguments.h"

static Status py_nonzero(Call *call) {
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

static Status py_masked_select(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(mask);
    SCOPED_VIEW(result);
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_tensor(call->args[1], "mask", &mask));
    TRY(masked_select(WORK_OF(call), &x, &mask, &result));
    return give_view(call, &result);
}

const FunctionSpec mask_functions[] = {
    {"nonzero", "x, as_tuple=False, *, out=None", py_nonzero, METHOD,
     "The coordinates of the non-zero elements: a row for each, or a tensor for each axis."},
    {"masked_select", "x, mask, name=None, *, out=None", py_masked_select, METHOD,
     "The elements of x where mask holds, in one dimension; the two broadcast together."},
    {0},
};
