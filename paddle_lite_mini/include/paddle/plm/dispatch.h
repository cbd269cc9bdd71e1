// PD_DISPATCH_..._TYPES(dtype, "name", body) runs the body with `data_t` as the dtype's C++ type.
#pragma once

#include "data_type.h"
#include "enforce.h"

#define PD_PRIVATE_CASE_TYPE_USING_HINT(NAME, dtype, type, HINT, ...)                              \
    case dtype: {                                                                                  \
        using HINT [[maybe_unused]] = type;                                                        \
        __VA_ARGS__();                                                                             \
        break;                                                                                     \
    }
#define PD_PRIVATE_CASE_TYPE(NAME, dtype, type, ...)                                               \
    PD_PRIVATE_CASE_TYPE_USING_HINT(NAME, dtype, type, data_t, __VA_ARGS__)

#define PLM_CASE_OF(dtype, ...)                                                                    \
    PD_PRIVATE_CASE_TYPE(, dtype, typename ::phi::DataTypeToCppType<dtype>::type, __VA_ARGS__)
#define PLM_CASE(NAME, ...) PLM_CASE_OF(::phi::DataType::NAME, __VA_ARGS__)

#define PLM_FLOATING(...) PLM_CASE(FLOAT32, __VA_ARGS__) PLM_CASE(FLOAT64, __VA_ARGS__)
#define PLM_HALF(...) PLM_CASE(FLOAT16, __VA_ARGS__) PLM_CASE(BFLOAT16, __VA_ARGS__)
#define PLM_COMPLEX(...) PLM_CASE(COMPLEX64, __VA_ARGS__) PLM_CASE(COMPLEX128, __VA_ARGS__)
#define PLM_INDICES(...) PLM_CASE(INT32, __VA_ARGS__) PLM_CASE(INT64, __VA_ARGS__)
#define PLM_INTEGRAL(...)                                                                          \
    PLM_INDICES(__VA_ARGS__)                                                                       \
    PLM_CASE(INT8, __VA_ARGS__) PLM_CASE(UINT8, __VA_ARGS__) PLM_CASE(INT16, __VA_ARGS__)

#define PLM_DISPATCH(dtype, NAME, ...)                                                             \
    [&] {                                                                                          \
        const ::phi::DataType plm_dtype = dtype;                                                   \
        switch (plm_dtype) {                                                                       \
            __VA_ARGS__                                                                            \
        default:                                                                                   \
            PD_THROW("function " #NAME " is not implemented for data type `", plm_dtype, "`");     \
        }                                                                                          \
    }()

#define PD_DISPATCH_FLOATING_TYPES(dtype, NAME, ...)                                               \
    PLM_DISPATCH(dtype, NAME, PLM_FLOATING(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_HALF_TYPES(dtype, NAME, ...)                                      \
    PLM_DISPATCH(dtype, NAME, PLM_FLOATING(__VA_ARGS__) PLM_HALF(__VA_ARGS__))
#define PD_DISPATCH_INTEGRAL_TYPES(dtype, NAME, ...)                                               \
    PLM_DISPATCH(dtype, NAME, PLM_INTEGRAL(__VA_ARGS__))
#define PD_DISPATCH_COMPLEX_TYPES(dtype, NAME, ...)                                                \
    PLM_DISPATCH(dtype, NAME, PLM_COMPLEX(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_INTEGRAL_TYPES(dtype, NAME, ...)                                  \
    PLM_DISPATCH(dtype, NAME, PLM_FLOATING(__VA_ARGS__) PLM_INTEGRAL(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_COMPLEX_TYPES(dtype, NAME, ...)                                   \
    PLM_DISPATCH(dtype, NAME, PLM_FLOATING(__VA_ARGS__) PLM_COMPLEX(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_INTEGRAL_AND_COMPLEX_TYPES(dtype, NAME, ...)                      \
    PLM_DISPATCH(dtype, NAME,                                                                      \
                 PLM_FLOATING(__VA_ARGS__) PLM_INTEGRAL(__VA_ARGS__) PLM_COMPLEX(__VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_COMPLEX_AND_1_TYPE(extra, dtype, NAME, ...)                       \
    PLM_DISPATCH(dtype, NAME,                                                                      \
                 PLM_FLOATING(__VA_ARGS__) PLM_COMPLEX(__VA_ARGS__)                                \
                     PLM_CASE_OF(extra, __VA_ARGS__))
#define PD_DISPATCH_FLOATING_AND_COMPLEX_AND_2_TYPES(first, second, dtype, NAME, ...)              \
    PLM_DISPATCH(dtype, NAME,                                                                      \
                 PLM_FLOATING(__VA_ARGS__) PLM_COMPLEX(__VA_ARGS__)                                \
                     PLM_CASE_OF(first, __VA_ARGS__) PLM_CASE_OF(second, __VA_ARGS__))

#define PD_VISIT_FLOATING_TYPES PD_DISPATCH_FLOATING_TYPES
#define PD_VISIT_FLOATING_AND_HALF_TYPES PD_DISPATCH_FLOATING_AND_HALF_TYPES
#define PD_VISIT_INTEGRAL_TYPES PD_DISPATCH_INTEGRAL_TYPES
#define PD_VISIT_COMPLEX_TYPES PD_DISPATCH_COMPLEX_TYPES
#define PD_VISIT_FLOATING_AND_INTEGRAL_TYPES PD_DISPATCH_FLOATING_AND_INTEGRAL_TYPES
#define PD_VISIT_FLOATING_AND_COMPLEX_TYPES PD_DISPATCH_FLOATING_AND_COMPLEX_TYPES
#define PD_VISIT_FLOATING_AND_INTEGRAL_AND_COMPLEX_TYPES                                           \
    PD_DISPATCH_FLOATING_AND_INTEGRAL_AND_COMPLEX_TYPES
#define PD_VISIT_BASE_INTEGRAL_TYPES(dtype, NAME, ...)                                             \
    PLM_DISPATCH(dtype, NAME, PLM_INDICES(__VA_ARGS__))
#define PD_VISIT_ALL_TYPES(dtype, NAME, ...)                                                       \
    PLM_DISPATCH(dtype, NAME,                                                                      \
                 PLM_CASE(BOOL, __VA_ARGS__) PLM_INTEGRAL(__VA_ARGS__) PLM_HALF(__VA_ARGS__)       \
                     PLM_FLOATING(__VA_ARGS__) PLM_COMPLEX(__VA_ARGS__))
#define PD_VISIT_ALL_CPU_TYPES PD_VISIT_ALL_TYPES
#define PD_VISIT_BOOL_AND_FLOATING_AND_INTEGRAL_TYPES(dtype, NAME, ...)                            \
    PLM_DISPATCH(dtype, NAME,                                                                      \
                 PLM_CASE(BOOL, __VA_ARGS__) PLM_CASE(FLOAT16, __VA_ARGS__)                        \
                     PLM_FLOATING(__VA_ARGS__) PLM_INTEGRAL(__VA_ARGS__))
#define PD_VISIT_FLOATING_AND_COMPLEX_AND_1_TYPE PD_DISPATCH_FLOATING_AND_COMPLEX_AND_1_TYPE
#define PD_VISIT_FLOATING_AND_COMPLEX_AND_2_TYPES PD_DISPATCH_FLOATING_AND_COMPLEX_AND_2_TYPES
