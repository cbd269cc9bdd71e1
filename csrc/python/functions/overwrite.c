// New values for every element of an existing tensor.
#include "python/functions/lists.h"

#include "core/copy.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

// The variant says whether the value is among the arguments.
static Status fill(Call *call) {
    SCOPED_VIEW(x);
    Scalar value = integer_scalar(0);
    TRY(parse_tensor(call->args[0], "x", &x));
    if (call->spec->variant) TRY(parse_scalar(call->args[1], "value", &value));
    TRY(view_fill(&x, value));
    call->result = Py_NewRef(call->args[0]);
    return OK;
}

static Status copy_into(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(source);
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_tensor(call->args[1], "other", &source));
    if (shapes_equal(&x.shape, &source.shape)) {
        TRY(view_assign(&x, &source));
    } else {
        SCOPED_VIEW(copy);
        TRY(view_copy(&copy, &source, view_device(&x), x.dtype));
        tensor_rebind(call->args[0], &copy);
    }
    call->result = Py_NewRef(call->args[0]);
    return OK;
}

static Status set_value(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(value);
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_value_for(call->args[1], &x, &value));
    if (!shapes_equal(&x.shape, &value.shape))
        return fail(VALUE_ERROR, "a value of shape %s does not fit a tensor of shape %s",
                    shape_text(&value.shape).text, shape_text(&x.shape).text);
    return view_assign(&x, &value);
}

const FunctionSpec overwrite_functions[] = {
    {"fill_", "self, value", fill, ONLY_METHOD, "Sets every element to the value.", true},
    {"zero_", "self", fill, ONLY_METHOD, "Sets every element to zero."},
    {"copy_", "self, other, blocking=True, *, non_blocking=False", copy_into, ONLY_METHOD,
     "Takes the values and the shape of other, and keeps its own dtype and place."},
    {"set_value", "self, value", set_value, ONLY_METHOD,
     "Overwrites the elements with a tensor or array of the same shape."},
    {0},
};
