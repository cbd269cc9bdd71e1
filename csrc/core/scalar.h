// One number of any kind, held at full width.
#pragma once

#include "base/dtype.h"

typedef struct {
    Kind kind;
    bool beyond_int64; // a whole number too large for `integer`, and so held in `real`
    union {
        int64_t integer; // bool and int
        struct {
            double real, imag;
        };
    };
} Scalar;

static inline Scalar integer_scalar(int64_t value) {
    return (Scalar){.kind = KIND_INT, .integer = value};
}

static inline Scalar real_scalar(double value) {
    return (Scalar){.kind = KIND_FLOAT, .real = value};
}

// One element of `dtype`, exactly.
Scalar scalar_load(const void *item, DType dtype);

// Converts as cast does.
void scalar_store(Scalar value, void *item, DType dtype);

// The real part.
double scalar_as_double(Scalar value);

// For an integer dtype.
static inline bool dtype_holds(DType dtype, int64_t value) {
    if (dtype == DTYPE_UINT8) return (uint64_t)value <= UINT8_MAX;
    int64_t above = value >> (8 * dtype_size(dtype) - 1);
    return above == 0 || above == -1;
}

// The least and the greatest finite value of an integer or float dtype.
Scalar dtype_lowest(DType dtype);
Scalar dtype_highest(DType dtype);
