// The functions behind nn.functional that have kernels of their own.
#include "python/functions/lists.h"

#include "core/copy.h"
#include "core/rearrange.h"
#include "cpu/primitives/resample.h"
#include "python/objects/dtype.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

// The kernels work in float32 or float64. A 16-bit float is widened first, and rounded at the end.
static Status widen(View *wide, const View *x) {
    if (dtype_kind(x->dtype) != KIND_FLOAT || dtype_is_float8(x->dtype))
        return fail(TYPE_ERROR, "x must be float16, bfloat16, float32 or float64, not %s",
                    dtype_name(x->dtype));
    DType dtype = x->dtype == DTYPE_FLOAT64 ? DTYPE_FLOAT64 : DTYPE_FLOAT32;
    return view_contiguous(wide, x, &host_device, dtype);
}

static Status parse_input(PyObject *object, View *wide, DType *given_dtype) {
    SCOPED_VIEW(x);
    TRY(parse_host_tensor(object, "x", &x));
    *given_dtype = x.dtype;
    return widen(wide, &x);
}

// None leaves the view without storage.
static Status parse_optional(PyObject *object, const char *name, DType dtype, View *view) {
    if (object == Py_None) return OK;
    SCOPED_VIEW(given);
    TRY(parse_host_tensor(object, name, &given));
    return view_contiguous(view, &given, &host_device, dtype);
}

static Status finish(Call *call, const View *wide, DType dtype) {
    SCOPED_VIEW(result);
    TRY(view_contiguous(&result, wide, &host_device, dtype));
    return tensor_wrap(&result, &call->result);
}

static void release_table(AxisTable *table) {
    view_release(&table->windows);
    view_release(&table->weights);
}

#define SCOPED_TABLE(name) AxisTable name __attribute__((cleanup(release_table))) = {0}

// The windows are copied, so that they cannot change once they have been checked.
static Status parse_table(PyObject *const args[], DType dtype, AxisTable *table) {
    SCOPED_VIEW(windows);
    TRY(parse_host_tensor(args[0], "windows", &windows));
    TRY(view_copy(&table->windows, &windows, &host_device, DTYPE_INT64));
    return parse_optional(args[1], "weights", dtype, &table->weights);
}

static Status resample(Call *call) {
    SCOPED_VIEW(x);
    SCOPED_VIEW(result);
    SCOPED_TABLE(rows);
    SCOPED_TABLE(columns);
    DType dtype;
    TRY(parse_input(call->args[0], &x, &dtype));
    TRY(parse_table(call->args + 1, x.dtype, &rows));
    TRY(parse_table(call->args + 3, x.dtype, &columns));
    TRY(resample_planes(&result, &x, &rows, &columns));
    return finish(call, &result, dtype);
}

const FunctionSpec network_functions[] = {
    {"_resample", "x, row_windows, row_weights, column_windows, column_weights", resample, 0,
     "Pool or interpolate the last two axes. An axis without weights takes the maximum."},
    {0},
};
