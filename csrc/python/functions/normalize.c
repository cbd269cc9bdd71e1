// softmax, log_softmax and the norms.
#include "python/functions/lists.h"

#include "functions/normalize.h"
#include "python/objects/dtype.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

enum { PLAIN, LOGARITHM, AS_METHOD };

// Paddle's method follows PyTorch's old rule, which takes the first axis after any batch.
static int default_method_axis(int rank) { return rank == 2 || rank > 3; }

static Status softmax(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(result);
    int axis;
    TRY(parse_tensor(call->args[0], "x", &x));
    if (call->spec->variant == AS_METHOD && call->args[1] == Py_None)
        axis = default_method_axis(x.shape.rank);
    else
        TRY(parse_axis(call->args[1], (int)larger(x.shape.rank, 1), &axis));
    DType dtype = x.dtype;
    TRY(parse_optional_dtype(call->args[2], &dtype));
    TRY(softmax_along(&x, axis, dtype, call->spec->variant == LOGARITHM, &result));
    return tensor_wrap(&result, &call->result);
}

static Status layer_norm(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(weight);
    SCOPED_VIEW(bias);
    SCOPED_VIEW(result);
    Shape normalized;
    double epsilon;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_integers(call->args[1], "normalized_shape", &normalized));
    TRY(parse_optional_tensor(call->args[2], "weight", &weight));
    TRY(parse_optional_tensor(call->args[3], "bias", &bias));
    TRY(parse_double(call->args[4], "epsilon", &epsilon));
    TRY(layer_norm_of(&x, &normalized, &weight, &bias, epsilon, &result));
    return tensor_wrap(&result, &call->result);
}

const FunctionSpec normalize_functions[] = {
    {"softmax", "x, axis=-1, dtype=None, name=None, *, out=None", softmax, METHOD | IN_PLACE,
     "exp(x) divided by its sum along axis, after casting x to dtype if that is given.", PLAIN},
    {"softmax", "x, dim=None, dtype=None, name=None, *, out=None, _stacklevel=3", softmax,
     ONLY_METHOD,
     "As nn.functional.softmax, but by default along axis 1, or 0 if the rank is 1 or 3.",
     AS_METHOD},
    {"log_softmax", "x, axis=-1, dtype=None, name=None", softmax, 0,
     "The logarithm of softmax, without underflow.", LOGARITHM},
    {"layer_norm", "x, normalized_shape, weight=None, bias=None, epsilon=1e-05, name=None",
     layer_norm, 0, "x with mean 0 and variance 1 over its last axes, times weight, plus bias."},
    {0},
};
