// The functions that stand for a slice.
#include "python/functions/lists.h"

#include "functions/slice.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

// The variant says whether the strides are among the arguments.
static Status py_slice(Call *call) {
    SCOPED_VIEW(x);
    Shape axes, starts, ends, steps;
    TRY(parse_tensor(call->args[0], "input", &x));
    TRY(parse_integers(call->args[1], "axes", &axes));
    TRY(parse_integers(call->args[2], "starts", &starts));
    TRY(parse_integers(call->args[3], "ends", &ends));
    if (call->spec->variant) TRY(parse_integers(call->args[4], "strides", &steps));
    TRY(slice_axes(&x, &axes, &starts, &ends, call->spec->variant ? &steps : NULL));
    return tensor_wrap(&x, &call->result);
}

const FunctionSpec slice_functions[] = {
    {"slice", "input, axes, starts, ends", py_slice, VIEW_METHOD,
     "A view of input from starts to ends along the axes."},
    {"strided_slice", "x, axes, starts, ends, strides, name=None", py_slice, VIEW_METHOD,
     "A view of x from starts to ends in steps of strides along the axes.", true},
    {0},
};
