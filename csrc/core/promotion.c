#include "core/promotion.h"

DType promote_dtypes(DType a, DType b) {
    DType low = a < b ? a : b, high = a < b ? b : a;
    // The enumeration is in promotion order, but for the pairs in which neither holds the other.
    if (low == DTYPE_UINT8 && high == DTYPE_INT8) return DTYPE_INT16;
    if (low == DTYPE_FLOAT16 && high == DTYPE_BFLOAT16) return DTYPE_FLOAT32;
    if (low == DTYPE_FLOAT64 && high == DTYPE_COMPLEX64) return DTYPE_COMPLEX128;
    return high;
}

DType promote_values(const Value values[], int count) {
    DType shared = DTYPE_BOOL, of_zero_dims = DTYPE_BOOL, of_numbers = DTYPE_BOOL;
    for (const Value *value = values; value < values + count; value++) {
        if (value->strength == TENSOR)
            shared = promote_dtypes(shared, value->dtype);
        else if (value->strength == ZERO_DIM)
            of_zero_dims = promote_dtypes(of_zero_dims, value->dtype);
        else
            of_numbers = promote_dtypes(of_numbers, value->dtype);
    }
    if (of_zero_dims != DTYPE_BOOL && dtype_kind(of_zero_dims) != dtype_kind(shared))
        shared = promote_dtypes(shared, of_zero_dims);
    if (dtype_kind(of_numbers) > dtype_kind(shared)) shared = promote_dtypes(shared, of_numbers);
    return shared;
}

Status resolve_op(Op op, DType shared, OpTypes *types) {
    const OpInfo *info = &op_info[op];
    Route route = info->routes[dtype_kind(shared)];
    if (route == ROUTE_NO || dtype_is_float8(shared))
        return fail(TYPE_ERROR, "%s tensors are not supported; cast to another dtype first",
                    dtype_name(shared));
    if (route == ROUTE_F32) shared = DTYPE_FLOAT32;
    if (route == ROUTE_F64) shared = DTYPE_FLOAT64;

    DType computed = route == ROUTE_U8       ? DTYPE_UINT8
                     : dtype_is_half(shared) ? DTYPE_FLOAT32
                                             : shared;
    *types = (OpTypes){shared, computed, .produced = computed, .result = shared};
    if (info->result == RESULT_BOOL) {
        types->produced = types->result = DTYPE_BOOL;
    } else if (info->result == RESULT_REAL) {
        types->produced = dtype_real_part(computed);
        types->result = dtype_real_part(shared);
    } else if (info->result == RESULT_COMPLEX) {
        types->produced = types->result = promote_dtypes(computed, DTYPE_COMPLEX64);
    }
    return OK;
}
