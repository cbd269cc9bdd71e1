// Version 1 of the C API, as binaries that were built with it see it. This file compiles only while
// the header agrees. Never change it: a later version gets a file of its own.
#include <paddle_lite_mini.h>

#define VALUE(name, number) static_assert(name == number, #name " changed")
#define FIELD(Type, field, offset, size)                                                           \
    static_assert(offsetof(Type, field) == offset && sizeof(((Type *)0)->field) == size,           \
                  #field " moved")
#define SIZE(Type, size) static_assert(sizeof(Type) == size, #Type " changed")

// Checks the member's place and, by taking its address, its type.
#define MEMBER(index, Result, name, parameters)                                                    \
    static_assert(offsetof(PlmApi, name) == 8 * index, #name " moved");                            \
    Result(*const *name##_at) parameters = &table.name

extern const PlmApi table;

VALUE(PLM_RUNTIME_ERROR, 0);
VALUE(PLM_TYPE_ERROR, 1);
VALUE(PLM_VALUE_ERROR, 2);
VALUE(PLM_INDEX_ERROR, 3);
VALUE(PLM_MEMORY_ERROR, 4);
VALUE(PLM_NOT_IMPLEMENTED_ERROR, 5);
VALUE(PLM_OS_ERROR, 6);
VALUE(PLM_SYSTEM_ERROR, 7);

VALUE(PLM_BOOL, 0);
VALUE(PLM_UINT8, 1);
VALUE(PLM_INT8, 2);
VALUE(PLM_INT16, 3);
VALUE(PLM_INT32, 4);
VALUE(PLM_INT64, 5);
VALUE(PLM_FLOAT8_E4M3FN, 6);
VALUE(PLM_FLOAT8_E5M2, 7);
VALUE(PLM_FLOAT16, 8);
VALUE(PLM_BFLOAT16, 9);
VALUE(PLM_FLOAT32, 10);
VALUE(PLM_FLOAT64, 11);
VALUE(PLM_COMPLEX64, 12);
VALUE(PLM_COMPLEX128, 13);

VALUE(PLM_CPU, 0);
VALUE(PLM_GPU, 1);
VALUE(PLM_OPENCL, 2);

VALUE(PLM_KIND_NONE, 0);
VALUE(PLM_KIND_TENSOR, 1);
VALUE(PLM_KIND_BOOL, 2);
VALUE(PLM_KIND_INTEGER, 3);
VALUE(PLM_KIND_REAL, 4);
VALUE(PLM_KIND_COMPLEX, 5);
VALUE(PLM_KIND_TEXT, 6);
VALUE(PLM_KIND_LIST, 7);
VALUE(PLM_KIND_DTYPE, 8);
VALUE(PLM_KIND_PLACE, 9);

VALUE(PLM_OPTIONAL, 1);
VALUE(PLM_LIST, 2);
VALUE(PLM_WRITTEN, 4);
VALUE(PLM_32_BITS, 8);

SIZE(PlmPlace, 8);
FIELD(PlmPlace, kind, 0, 4);
FIELD(PlmPlace, index, 4, 4);

SIZE(PlmValue, 32);
FIELD(PlmValue, kind, 0, 4);
FIELD(PlmValue, keyword, 8, 8);
FIELD(PlmValue, of.integer, 16, 8);
FIELD(PlmValue, of.real, 16, 8);
FIELD(PlmValue, of.parts, 16, 16);
FIELD(PlmValue, of.text.length, 24, 8);
FIELD(PlmValue, of.list.count, 24, 8);
FIELD(PlmValue, of.dtype, 16, 4);
FIELD(PlmValue, of.place, 16, 8);

SIZE(PlmParameter, 16);
FIELD(PlmParameter, name, 0, 8);
FIELD(PlmParameter, kind, 8, 4);
FIELD(PlmParameter, flags, 12, 4);

SIZE(PlmOp, 48);
FIELD(PlmOp, name, 0, 8);
FIELD(PlmOp, doc, 8, 8);
FIELD(PlmOp, parameter_count, 24, 4);
FIELD(PlmOp, result_count, 28, 4);
FIELD(PlmOp, kernel, 32, 8);
FIELD(PlmOp, context, 40, 8);

PlmError *(*kernel)(void *, const PlmValue *, PlmValue *) = (PlmKernel)0;
void (*task)(void *, int64_t, int64_t) = (PlmTask)0;

FIELD(PlmApi, version, 0, 4);
MEMBER(1, PlmError *, new_error, (PlmErrorKind, const char *));
MEMBER(2, void, error_text, (const PlmError *, char *, size_t));
MEMBER(3, PyObject *, raise_error, (PlmError *));
MEMBER(4, void, release_error, (PlmError *));
MEMBER(5, PlmError *, warn_deprecated, (const char *, const char *));
MEMBER(6, PlmError *, from_object, (PyObject *, PlmTensor **));
MEMBER(7, PlmError *, to_object, (const PlmTensor *, PyObject **));
MEMBER(8, PlmTensor *, retain, (PlmTensor *));
MEMBER(9, void, release, (PlmTensor *));
MEMBER(10, PlmError *, empty, (PlmDType, int32_t, const int64_t *, PlmPlace, PlmTensor **));
MEMBER(11, PlmError *, wrap,
       (void *, PlmDType, int32_t, const int64_t *, const int64_t *, void (*)(void *), void *,
        PlmTensor **));
MEMBER(12, PlmDType, dtype, (const PlmTensor *));
MEMBER(13, PlmPlace, place, (const PlmTensor *));
MEMBER(14, int32_t, rank, (const PlmTensor *));
MEMBER(15, const int64_t *, shape, (const PlmTensor *));
MEMBER(16, const int64_t *, strides, (const PlmTensor *));
MEMBER(17, int64_t, numel, (const PlmTensor *));
MEMBER(18, void *, data, (const PlmTensor *));
MEMBER(19, bool, is_contiguous, (const PlmTensor *));
MEMBER(20, bool, is_writable, (const PlmTensor *));
MEMBER(21, bool, shares_memory, (const PlmTensor *, const PlmTensor *));
MEMBER(22, PlmError *, contiguous, (const PlmTensor *, PlmTensor **));
MEMBER(23, PlmError *, cast, (const PlmTensor *, PlmDType, PlmTensor **));
MEMBER(24, PlmError *, copy_to, (const PlmTensor *, PlmPlace, PlmTensor **));
MEMBER(25, PlmError *, assign, (PlmTensor *, const PlmTensor *));
MEMBER(26, PlmError *, gather, (const PlmTensor *, const PlmTensor *, int64_t, PlmTensor **));
MEMBER(27, PlmError *, elementwise, (const char *, const PlmValue *, int32_t, PlmTensor **));
MEMBER(28, PlmError *, call, (const char *, const PlmValue *, int32_t, PlmValue *));
MEMBER(29, PlmError *, new_list, (int64_t, PlmValue *));
MEMBER(30, void, release_value, (PlmValue *));
MEMBER(31, void, parallel_for, (int64_t, int64_t, PlmTask, void *));
MEMBER(32, PlmError *, add_op, (PyObject *, const PlmOp *));
