// DataType, and the C++ type of each.
#pragma once

#include "bridge.h"
#include "complex.h"
#include "short_floats.h"

namespace phi {

using dtype::bfloat16, dtype::float16, dtype::float8_e4m3fn, dtype::float8_e5m2;
using complex64 = dtype::complex<float>;
using complex128 = dtype::complex<double>;

// Numbered as in Paddle, since operators take these numbers as attributes.
enum class DataType {
    UNDEFINED,
    BOOL,
    UINT8,
    INT8,
    UINT16,
    INT16,
    UINT32,
    INT32,
    UINT64,
    INT64,
    FLOAT32,
    FLOAT64,
    COMPLEX64,
    COMPLEX128,
    PSTRING,
    FLOAT16,
    BFLOAT16,
    FLOAT8_E4M3FN,
    FLOAT8_E5M2,
    ALL_DTYPE = UNDEFINED,
};

// The dtypes that a tensor can have: the enumerator, the C++ type and the name.
#define PLM_TENSOR_DTYPES(ROW)                                                                     \
    ROW(BOOL, bool, "bool")                                                                        \
    ROW(UINT8, uint8_t, "uint8")                                                                   \
    ROW(INT8, int8_t, "int8")                                                                      \
    ROW(INT16, int16_t, "int16")                                                                   \
    ROW(INT32, int32_t, "int32")                                                                   \
    ROW(INT64, int64_t, "int64")                                                                   \
    ROW(FLOAT8_E4M3FN, ::phi::float8_e4m3fn, "float8_e4m3fn")                                      \
    ROW(FLOAT8_E5M2, ::phi::float8_e5m2, "float8_e5m2")                                            \
    ROW(FLOAT16, ::phi::float16, "float16")                                                        \
    ROW(BFLOAT16, ::phi::bfloat16, "bfloat16")                                                     \
    ROW(FLOAT32, float, "float32")                                                                 \
    ROW(FLOAT64, double, "float64")                                                                \
    ROW(COMPLEX64, ::phi::complex64, "complex64")                                                  \
    ROW(COMPLEX128, ::phi::complex128, "complex128")

// Code that names the others compiles.
#define PLM_ALL_DTYPES(ROW)                                                                        \
    PLM_TENSOR_DTYPES(ROW)                                                                         \
    ROW(UINT16, uint16_t, "uint16")                                                                \
    ROW(UINT32, uint32_t, "uint32")                                                                \
    ROW(UINT64, uint64_t, "uint64")

template <DataType dtype> struct DataTypeToCppType;
template <class T> struct CppTypeToDataType;

#define PLM_ROW(NAME, T, text)                                                                     \
    template <> struct DataTypeToCppType<DataType::NAME> {                                         \
        using type = T;                                                                            \
    };                                                                                             \
    template <> struct CppTypeToDataType<T> {                                                      \
        static constexpr DataType Type() { return DataType::NAME; }                                \
    };
PLM_ALL_DTYPES(PLM_ROW)
#undef PLM_ROW

inline size_t SizeOf(DataType dtype) {
#define PLM_ROW(NAME, T, text)                                                                     \
    if (dtype == DataType::NAME) return sizeof(T);
    PLM_ALL_DTYPES(PLM_ROW)
#undef PLM_ROW
    return 0;
}

[[gnu::cold]] inline std::string DataTypeToString(DataType dtype) {
#define PLM_ROW(NAME, T, text)                                                                     \
    if (dtype == DataType::NAME) return text;
    PLM_ALL_DTYPES(PLM_ROW)
#undef PLM_ROW
    return dtype == DataType::PSTRING ? "pstring" : "Undefined(ALL_DTYPE)";
}

inline DataType StringToDataType(const std::string &name) {
#define PLM_ROW(NAME, T, text)                                                                     \
    if (name == text) return DataType::NAME;
    PLM_ALL_DTYPES(PLM_ROW)
#undef PLM_ROW
    paddle::plm::fail(PLM_VALUE_ERROR, {"no dtype is named ", name});
}

inline std::ostream &operator<<(std::ostream &stream, DataType dtype) {
    return stream << DataTypeToString(dtype);
}

// Every tensor's layout is NCHW.
enum class DataLayout {
    UNDEFINED,
    NHWC,
    NCHW,
    NCDHW,
    NDHWC,
    ANY = UNDEFINED,
    kAnyLayout = ANY,
    kNHWC = NHWC,
    kNCHW = NCHW
};

inline std::ostream &operator<<(std::ostream &stream, DataLayout layout) {
    static constexpr const char *names[] = {"Undefined(AnyLayout)", "NHWC", "NCHW", "NCDHW",
                                            "NDHWC"};
    return stream << names[static_cast<int>(layout)];
}

} // namespace phi

namespace common {
using phi::DataLayout;
}

namespace paddle {
using phi::bfloat16, phi::complex128, phi::complex64, phi::float16;
using phi::DataLayout, phi::DataType, phi::float8_e4m3fn, phi::float8_e5m2;

namespace experimental {
using phi::DataLayout, phi::DataType, phi::SizeOf;
}
} // namespace paddle

namespace paddle::plm {

template <class T>
inline constexpr DataType dtype_of = phi::CppTypeToDataType<std::remove_cv_t<T>>::Type();

inline bool is_integral(DataType dtype) {
    return dtype >= DataType::BOOL && dtype <= DataType::INT64;
}

inline PlmDType to_c(DataType dtype) {
#define PLM_ROW(NAME, T, text)                                                                     \
    if (dtype == DataType::NAME) return PLM_##NAME;
    PLM_TENSOR_DTYPES(PLM_ROW)
#undef PLM_ROW
    fail(PLM_TYPE_ERROR, {"a tensor cannot have the dtype ", dtype});
}

// A later release may have more dtypes.
inline DataType from_c(PlmDType dtype) {
#define PLM_ROW(NAME, T, text)                                                                     \
    if (dtype == PLM_##NAME) return DataType::NAME;
    PLM_TENSOR_DTYPES(PLM_ROW)
#undef PLM_ROW
    return DataType::UNDEFINED;
}

} // namespace paddle::plm
