// sum, mean, prod, max, min, all, any, argmax, argmin, cumsum and cumprod.
#include "python/module.h"

#include "core/copy.h"
#include "core/rearrange.h"
#include "cpu/primitives/accumulate.h"
#include "cpu/primitives/reduce.h"
#include "kernels/elementwise/loops.h"
#include "python/parse/arguments.h"
#include "python/parse/axes.h"
#include "python/objects/dtype.h"
#include "python/objects/tensor.h"

#include <inttypes.h>

// The arguments that all reductions share.
typedef struct {
    View x;
    AxisSet axes;
    bool keep_axes;
} Request;

static void release_request(Request *request) { view_release(&request->x); }

#define SCOPED_REQUEST(name)                                                                       \
    Request name __attribute__((cleanup(release_request)));                                        \
    (name).x.storage = NULL

static Status parse_request(const Call *call, PyObject *keepdim, Request *request) {
    TRY(parse_host_tensor(call->args[0], "x", &request->x));
    TRY(parse_axes_or_all(call->args[1], request->x.shape.rank, &request->axes));
    return parse_flag(keepdim, &request->keep_axes);
}

// Casts x to the dtype asked for, if any, unless the totals are computed in that dtype anyway.
static Status apply_dtype(PyObject *object, View *x, DType *dtype) {
    if (object == Py_None) return OK;
    TRY(parse_dtype(object, dtype));
    if (*dtype == total_dtype(REDUCE_SUM, x->dtype) || *dtype == x->dtype) return OK;
    return view_convert(x, &host_device, *dtype);
}

static Status give_result(Call *call, const Request *request, View *result, DType dtype) {
    TRY(view_convert(result, &host_device, dtype));
    for (int axis = 0; request->keep_axes && axis < request->x.shape.rank; axis++)
        if (has_axis(request->axes, axis)) TRY(view_insert_axis(result, axis, 1));
    return tensor_wrap(result, &call->result);
}

static Status give_totals(Call *call, const Request *request, DType dtype) {
    SCOPED_VIEW(totals);
    TRY(reduce_axes(&request->x, request->axes, (Reduction)call->spec->variant, &totals));
    return give_result(call, request, &totals, dtype);
}

// Paddle also reads sum(x, axis, True) as keepdim.
static Status sum(Call *call) {
    SCOPED_REQUEST(request);
    bool skips_dtype = PyBool_Check(call->args[2]);
    TRY(parse_request(call, call->args[skips_dtype ? 2 : 3], &request));
    DType dtype = request.x.dtype;
    if (dtype == DTYPE_BOOL || dtype == DTYPE_INT32) dtype = DTYPE_INT64;
    if (!skips_dtype) TRY(apply_dtype(call->args[2], &request.x, &dtype));
    return give_totals(call, &request, dtype);
}

static Status prod(Call *call) {
    SCOPED_REQUEST(request);
    TRY(parse_request(call, call->args[2], &request));
    DType dtype = request.x.dtype == DTYPE_BOOL ? DTYPE_INT64 : request.x.dtype;
    TRY(apply_dtype(call->args[3], &request.x, &dtype));
    return give_totals(call, &request, dtype);
}

// Truncating, as Paddle's mean of integers does.
static Status divide_integers(const View *totals, int64_t divisor) {
    int64_t *values = (int64_t *)view_data(totals), count = view_count(totals);
    if (divisor == 0 && count > 0) return fail(ZERO_DIVISION_ERROR, "there are no integers");
    for (int64_t i = 0; i < count; i++) values[i] /= divisor;
    return OK;
}

static void divide_floats(const View *totals, int64_t divisor) {
    DType dtype = dtype_real_part(totals->dtype);
    int64_t count = view_count(totals) * (dtype == totals->dtype ? 1 : 2);
    double item; // room for either float dtype
    scalar_store(integer_scalar(divisor), &item, dtype);
    const void *operands[] = {view_data(totals), &item};
    op_loop(OP_divide, dtype)(count, view_data(totals), operands, FIRST_VECTOR);
}

static Status mean(Call *call) {
    SCOPED_REQUEST(request);
    SCOPED_VIEW(totals);
    TRY(parse_request(call, call->args[2], &request));
    DType dtype = request.x.dtype;
    TRY(apply_dtype(call->args[4], &request.x, &dtype));
    TRY(reduce_axes(&request.x, request.axes, REDUCE_SUM, &totals));
    int64_t count = reduced_count(&request.x.shape, request.axes);
    if (dtype_kind(dtype) == KIND_INT) TRY(divide_integers(&totals, count));
    if (dtype_kind(dtype) >= KIND_FLOAT) divide_floats(&totals, count);
    return give_result(call, &request, &totals, dtype);
}

static Status extreme(Call *call) {
    SCOPED_REQUEST(request);
    TRY(parse_request(call, call->args[2], &request));
    return give_totals(call, &request, request.x.dtype);
}

static Status truth(Call *call) {
    SCOPED_REQUEST(request);
    TRY(parse_request(call, call->args[2], &request));
    if (request.x.dtype != DTYPE_BOOL) TRY(view_convert(&request.x, &host_device, DTYPE_BOOL));
    return give_totals(call, &request, DTYPE_BOOL);
}

static Status position_of_extreme(Call *call) {
    SCOPED_REQUEST(request);
    SCOPED_VIEW(positions);
    DType dtype = DTYPE_INT64;
    TRY(parse_request(call, call->args[2], &request));
    TRY(parse_optional_dtype(call->args[3], &dtype));
    if (dtype != DTYPE_INT32 && dtype != DTYPE_INT64)
        return fail(VALUE_ERROR, "dtype must be int32 or int64, not %s", dtype_name(dtype));
    int64_t count = reduced_count(&request.x.shape, request.axes);
    if (dtype == DTYPE_INT32 && count > INT32_MAX)
        return fail(VALUE_ERROR, "int32 cannot hold positions up to %" PRId64, count);
    TRY(search_axes(&request.x, request.axes, (Reduction)call->spec->variant, &positions));
    return give_result(call, &request, &positions, dtype);
}

static Status running_total(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(totals);
    Reduction reduction = (Reduction)call->spec->variant;
    int axis;
    TRY(parse_host_tensor(call->args[0], "x", &x));
    DType dtype = x.dtype;
    if (reduction == REDUCE_SUM || dtype == DTYPE_BOOL) dtype = total_dtype(reduction, dtype);
    TRY(apply_dtype(call->args[2], &x, &dtype));

    bool stays_scalar = x.shape.rank == 0 && call->args[1] != Py_None;
    if (stays_scalar) TRY(view_insert_axis(&x, 0, 1));
    TRY(parse_axis_or_flatten(call->args[1], &x, &axis));
    TRY(scan_axis(&x, axis, reduction, &totals));
    if (stays_scalar) view_remove_axis(&totals, 0);
    TRY(view_convert(&totals, &host_device, dtype));
    return tensor_wrap(&totals, &call->result);
}

static Status combine(Call *call) {
    static const char *const names[] = {
        [REDUCE_SUM] = "add",  [REDUCE_PRODUCT] = "mul", [REDUCE_MAX] = "amax",
        [REDUCE_MIN] = "amin", [REDUCTION_COUNT] = NULL,
    };
    SCOPED_VIEW(totals);
    SCOPED_VIEW(positions);
    SCOPED_VIEW(values);
    int reduction;
    TRY(parse_host_tensor(call->args[0], "totals", &totals));
    TRY(parse_host_tensor(call->args[1], "positions", &positions));
    TRY(parse_host_tensor(call->args[2], "values", &values));
    TRY(parse_choice(call->args[3], "reduce", names, &reduction));
    return combine_rows(&totals, &positions, &values, (Reduction)reduction);
}

#define ALONG "x, axis=None, keepdim=False, "

const FunctionSpec reduce_functions[] = {
    {"sum", "x, axis=None, dtype=None, keepdim=False, name=None, *, out=None", sum, METHOD,
     "The sum over the axes. That of bool or int32 is int64.", REDUCE_SUM},
    {"mean", ALONG "name=None, *, dtype=None, out=None", mean, METHOD,
     "The mean over the axes. That of integers is truncated."},
    {"prod", ALONG "dtype=None, out=None, name=None", prod, METHOD, "The product over the axes.",
     REDUCE_PRODUCT},
    {"max", ALONG "name=None", extreme, METHOD,
     "The greatest value over the axes, or NaN if there is one.", REDUCE_MAX},
    {"min", ALONG "name=None", extreme, METHOD,
     "The least value over the axes, or NaN if there is one.", REDUCE_MIN},
    {"amax", ALONG "name=None, *, out=None", extreme, METHOD, "The same as max.", REDUCE_MAX},
    {"amin", ALONG "name=None, *, out=None", extreme, METHOD, "The same as min.", REDUCE_MIN},
    {"all", ALONG "name=None, *, out=None", truth, METHOD,
     "Whether every element over the axes is non-zero.", REDUCE_MIN},
    {"any", ALONG "name=None, *, out=None", truth, METHOD,
     "Whether some element over the axes is non-zero.", REDUCE_MAX},
    {"argmax", ALONG "dtype='int64', name=None", position_of_extreme, METHOD,
     "The position of the first greatest value along an axis, or in x as if flat, ignoring NaN.",
     REDUCE_MAX},
    {"argmin", ALONG "dtype='int64', name=None", position_of_extreme, METHOD,
     "The position of the first least value along an axis, or in x as if flat, ignoring NaN.",
     REDUCE_MIN},
    {"cumsum", "x, axis=None, dtype=None, name=None, *, out=None", running_total, METHOD | IN_PLACE,
     "The running sum along an axis, or of x as if flat. That of integers is int64.", REDUCE_SUM},
    {"cumprod", "x, dim=None, *, dtype=None, name=None, out=None", running_total, METHOD | IN_PLACE,
     "The running product along an axis, or of x as if flat.", REDUCE_PRODUCT},
    {"_combine_rows", "totals, positions, values, reduce", combine},
    {0},
};
