// The fourteen element types.
#pragma once

#include "base/compiler.h"

// In the order in which they promote.
typedef enum { KIND_BOOL, KIND_INT, KIND_FLOAT, KIND_COMPLEX, KIND_COUNT } Kind;

// X(enumerator, element type in ops/prelude.h, name, kind, item size, extra argument)
#define FOR_EACH_DTYPE(X, extra)                                                                   \
    X(DTYPE_BOOL, Bool, "bool", KIND_BOOL, 1, extra)                                               \
    X(DTYPE_UINT8, UInt8, "uint8", KIND_INT, 1, extra)                                             \
    X(DTYPE_INT8, Int8, "int8", KIND_INT, 1, extra)                                                \
    X(DTYPE_INT16, Int16, "int16", KIND_INT, 2, extra)                                             \
    X(DTYPE_INT32, Int32, "int32", KIND_INT, 4, extra)                                             \
    X(DTYPE_INT64, Int64, "int64", KIND_INT, 8, extra)                                             \
    X(DTYPE_FLOAT8_E4M3FN, Float8E4M3, "float8_e4m3fn", KIND_FLOAT, 1, extra)                      \
    X(DTYPE_FLOAT8_E5M2, Float8E5M2, "float8_e5m2", KIND_FLOAT, 1, extra)                          \
    X(DTYPE_FLOAT16, Float16, "float16", KIND_FLOAT, 2, extra)                                     \
    X(DTYPE_BFLOAT16, BFloat16, "bfloat16", KIND_FLOAT, 2, extra)                                  \
    X(DTYPE_FLOAT32, Float32, "float32", KIND_FLOAT, 4, extra)                                     \
    X(DTYPE_FLOAT64, Float64, "float64", KIND_FLOAT, 8, extra)                                     \
    X(DTYPE_COMPLEX64, Complex64, "complex64", KIND_COMPLEX, 8, extra)                             \
    X(DTYPE_COMPLEX128, Complex128, "complex128", KIND_COMPLEX, 16, extra)

#define DTYPE_ENUMERATOR(enumerator, ...) enumerator,
typedef enum { FOR_EACH_DTYPE(DTYPE_ENUMERATOR, ) DTYPE_COUNT } DType;

enum { MAX_ITEM_SIZE = 16 };

typedef struct {
    const char *name;
    const char *element_type;
    Kind kind;
    int size;
} DTypeInfo;

extern const DTypeInfo dtype_info[DTYPE_COUNT];

// Whether a string is the name of a dtype, and which.
bool dtype_from_name(const char *name, DType *dtype);

static inline const char *dtype_name(DType dtype) { return dtype_info[dtype].name; }
static inline Kind dtype_kind(DType dtype) { return dtype_info[dtype].kind; }
// NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): DTYPE_COUNT is no dtype
static inline int64_t dtype_size(DType dtype) { return dtype_info[dtype].size; }

static inline bool dtype_is_float8(DType dtype) {
    return dtype == DTYPE_FLOAT8_E4M3FN || dtype == DTYPE_FLOAT8_E5M2;
}

static inline bool dtype_is_half(DType dtype) {
    return dtype == DTYPE_FLOAT16 || dtype == DTYPE_BFLOAT16;
}

// The dtype of a complex dtype's parts; any other dtype is its own.
static inline DType dtype_real_part(DType dtype) {
    if (dtype == DTYPE_COMPLEX64) return DTYPE_FLOAT32;
    return dtype == DTYPE_COMPLEX128 ? DTYPE_FLOAT64 : dtype;
}
