#include "core/scalar.h"

#include "kernels/elementwise/loops.h"

#include <float.h>

static DType widest_dtype(Kind kind) {
    static const DType widest[KIND_COUNT] = {DTYPE_INT64, DTYPE_INT64, DTYPE_FLOAT64,
                                             DTYPE_COMPLEX128};
    return widest[kind];
}

// Where the union starts, whichever of its members is in use.
static void *payload(Scalar *value) { return (char *)value + offsetof(Scalar, integer); }

Scalar scalar_load(const void *item, DType dtype) {
    if (dtype == DTYPE_FLOAT32) return real_scalar(*(const float *)item); // by far the commonest
    Scalar value = {.kind = dtype_kind(dtype), .real = 0, .imag = 0};
    cast_items(1, payload(&value), widest_dtype(value.kind), item, dtype);
    return value;
}

void scalar_store(Scalar value, void *item, DType dtype) {
    if (value.kind == KIND_FLOAT && dtype == DTYPE_FLOAT32) { // by far the commonest
        *(float *)item = (float)value.real;
        return;
    }
    DType held = value.beyond_int64 ? DTYPE_FLOAT64 : widest_dtype(value.kind);
    cast_items(1, item, dtype, payload(&value), held);
}

double scalar_as_double(Scalar value) {
    return value.kind <= KIND_INT && !value.beyond_int64 ? (double)value.integer : value.real;
}

Scalar dtype_highest(DType dtype) {
    switch (dtype_real_part(dtype)) {
    case DTYPE_BOOL: return integer_scalar(1);
    case DTYPE_UINT8: return integer_scalar(UINT8_MAX);
    case DTYPE_INT8: return integer_scalar(INT8_MAX);
    case DTYPE_INT16: return integer_scalar(INT16_MAX);
    case DTYPE_INT32: return integer_scalar(INT32_MAX);
    case DTYPE_INT64: return integer_scalar(INT64_MAX);
    case DTYPE_FLOAT8_E4M3FN: return real_scalar(448);
    case DTYPE_FLOAT8_E5M2: return real_scalar(57344);
    case DTYPE_FLOAT16: return real_scalar(65504);
    case DTYPE_BFLOAT16: return real_scalar(0x1.fep127);
    case DTYPE_FLOAT32: return real_scalar(FLT_MAX);
    default: return real_scalar(DBL_MAX);
    }
}

Scalar dtype_lowest(DType dtype) {
    Scalar highest = dtype_highest(dtype);
    if (highest.kind == KIND_FLOAT) return real_scalar(-highest.real);
    return integer_scalar(dtype == DTYPE_BOOL || dtype == DTYPE_UINT8 ? 0 : -highest.integer - 1);
}
