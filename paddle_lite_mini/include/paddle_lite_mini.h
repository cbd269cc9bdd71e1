// The C API of paddle_lite_mini. Compile with the folder that paddle_lite_mini.get_include() names;
// there is nothing to link with.
//
//     const PlmApi *plm = plm_import();
//
// A binary that was built with this header works with every later release: PlmApi only gains
// members at its end, enums only gain values, and nothing else here changes.
//
// Any thread may call any function, with or without the interpreter's lock, except that those
// which take or give a PyObject need it held.
#pragma once

#include <Python.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLM_API_VERSION 1
#define PLM_CAPSULE_NAME "paddle_lite_mini._core._C_API"

// A counted reference to elements. Its dtype, place, shape and strides never change.
typedef struct PlmTensor PlmTensor;

// A Python exception that is not raised yet. A function that can fail returns one, which the caller
// then owns, or null. After a failure its other results are as they were.
typedef struct PlmError PlmError;

typedef enum {
    PLM_RUNTIME_ERROR,
    PLM_TYPE_ERROR,
    PLM_VALUE_ERROR,
    PLM_INDEX_ERROR,
    PLM_MEMORY_ERROR,
    PLM_NOT_IMPLEMENTED_ERROR,
    PLM_OS_ERROR,
    PLM_SYSTEM_ERROR,
} PlmErrorKind;

typedef enum {
    PLM_BOOL,
    PLM_UINT8,
    PLM_INT8,
    PLM_INT16,
    PLM_INT32,
    PLM_INT64,
    PLM_FLOAT8_E4M3FN,
    PLM_FLOAT8_E5M2,
    PLM_FLOAT16,
    PLM_BFLOAT16,
    PLM_FLOAT32,
    PLM_FLOAT64,
    PLM_COMPLEX64,
    PLM_COMPLEX128,
} PlmDType;

typedef enum { PLM_CPU, PLM_GPU, PLM_OPENCL, PLM_METAL } PlmDeviceKind;

// {PLM_GPU, 1} is "gpu:1". A zeroed one is the CPU.
typedef struct {
    PlmDeviceKind kind;
    int32_t index;
} PlmPlace;

typedef enum {
    PLM_KIND_NONE,
    PLM_KIND_TENSOR,
    PLM_KIND_BOOL, // in `integer`
    PLM_KIND_INTEGER,
    PLM_KIND_REAL,
    PLM_KIND_COMPLEX,
    PLM_KIND_TEXT,
    PLM_KIND_LIST,
    PLM_KIND_DTYPE,
    PLM_KIND_PLACE,
} PlmKind;

// An argument or a result. A zeroed one is None. An argument is only borrowed, so its text and
// items may lie anywhere. A result owns what it holds, until release_value.
typedef struct PlmValue {
    PlmKind kind;
    const char *keyword; // makes it a keyword argument of `call`, unless it is null
    union {
        PlmTensor *tensor;
        int64_t integer;
        double real;
        double parts[2]; // of a complex number
        struct {
            const char *bytes; // UTF-8; in a result or an op's argument, a zero follows them
            int64_t length;
        } text;
        struct {
            struct PlmValue *items;
            int64_t count;
        } list;
        PlmDType dtype;
        PlmPlace place;
    } of;
} PlmValue;

enum {
    PLM_OPTIONAL = 1, // None is taken too
    PLM_LIST = 2,     // a list, tuple or range of such values
    PLM_WRITTEN = 4,  // the op writes to the tensor, so a read-only one is refused
    PLM_32_BITS = 8,  // an integer must fit in int32_t
};

typedef struct {
    const char *name;
    PlmKind kind; // a tensor, a bool, an integer, a real number or text
    uint32_t flags;
} PlmParameter;

// Runs without the interpreter's lock. It gets an argument for each parameter, in which tensors are
// contiguous and writable: one that was not so is a copy. The results start as None, and the caller
// takes over what they hold, even after a failure.
typedef PlmError *(*PlmKernel)(void *context, const PlmValue arguments[], PlmValue results[]);

typedef struct {
    const char *name;
    const char *doc; // or null
    const PlmParameter *parameters;
    int32_t parameter_count;
    int32_t result_count; // in Python, one result comes as itself, and several as a list
    PlmKernel kernel;
    void *context;
} PlmOp;

// Does the items from `begin` up to `end`.
typedef void (*PlmTask)(void *context, int64_t begin, int64_t end);

// A function that gives a tensor gives a new reference, for `release`.
typedef struct {
    int32_t version; // the PLM_API_VERSION of the running library

    PlmError *(*new_error)(PlmErrorKind kind, const char *message);
    // Copies as much of the message as fits, and ends it with a zero.
    void (*error_text)(const PlmError *error, char *buffer, size_t size);
    // Raises the error in Python, and releases it. Gives null, for a Python function to return.
    PyObject *(*raise_error)(PlmError *error);
    void (*release_error)(PlmError *error);
    // Issues a DeprecationWarning, which the user's filters may turn into an error.
    PlmError *(*warn_deprecated)(const char *old_name, const char *replacement);

    // Between a handle and a paddle_lite_mini.Tensor, over the same memory.
    PlmError *(*from_object)(PyObject *object, PlmTensor **result);
    PlmError *(*to_object)(const PlmTensor *x, PyObject **result);

    // These two take null as well.
    PlmTensor *(*retain)(PlmTensor *x);
    void (*release)(PlmTensor *x);

    // A contiguous tensor whose elements are not set.
    PlmError *(*empty)(PlmDType dtype, int32_t rank, const int64_t shape[], PlmPlace place,
                       PlmTensor **result);
    // A tensor over the caller's memory, which must last until release_owner(owner) is called; it
    // never is if this fails. Null strides mean contiguous, and release_owner may be null.
    PlmError *(*wrap)(void *data, PlmDType dtype, int32_t rank, const int64_t shape[],
                      const int64_t strides[], void (*release_owner)(void *owner), void *owner,
                      PlmTensor **result);

    PlmDType (*dtype)(const PlmTensor *x);
    PlmPlace (*place)(const PlmTensor *x);
    int32_t (*rank)(const PlmTensor *x);
    const int64_t *(*shape)(const PlmTensor *x);
    const int64_t *(*strides)(const PlmTensor *x); // in elements; they may be zero or negative
    int64_t (*numel)(const PlmTensor *x);
    void *(*data)(const PlmTensor *x); // the first element, or null if x is not on the CPU
    bool (*is_contiguous)(const PlmTensor *x);
    bool (*is_writable)(const PlmTensor *x);
    bool (*shares_memory)(const PlmTensor *x, const PlmTensor *y); // as views of one tensor do

    // Shares the memory of an x that is contiguous already.
    PlmError *(*contiguous)(const PlmTensor *x, PlmTensor **result);
    // These two always copy, and the copy is contiguous.
    PlmError *(*cast)(const PlmTensor *x, PlmDType dtype, PlmTensor **result);
    PlmError *(*copy_to)(const PlmTensor *x, PlmPlace place, PlmTensor **result);
    // Writes the source into the target's memory, broadcast, cast and moved as needed.
    PlmError *(*assign)(PlmTensor *target, const PlmTensor *source);
    PlmError *(*gather)(const PlmTensor *x, const PlmTensor *index, int64_t axis,
                        PlmTensor **result);
    // An op such as "add" or "leaky_relu", on all its operands, which are tensors and numbers.
    PlmError *(*elementwise)(const char *op, const PlmValue operands[], int32_t count,
                             PlmTensor **result);

    // Calls any function of the package: "matmul", "nn.functional.gelu" or "Tensor.fill_". A tuple
    // comes back as a list.
    PlmError *(*call)(const char *name, const PlmValue arguments[], int32_t count,
                      PlmValue *result);
    // A list of None, which takes over the results that are put in it.
    PlmError *(*new_list)(int64_t count, PlmValue *result);
    void (*release_value)(PlmValue *result); // and leaves None

    // Shares the items from 0 up to `count` among the library's threads, and returns when all are
    // done. `item_cost` is roughly the bytes that an item moves, or 16 for each cycle that it
    // takes. Cheap work stays on the calling thread.
    void (*parallel_for)(int64_t count, int64_t item_cost, PlmTask task, void *context);

    // Makes the op a function of the module. It copies the PlmOp, but not what that points to.
    PlmError *(*add_op)(PyObject *module, const PlmOp *op);
} PlmApi;

// Imports the package, with the interpreter's lock held. If that fails it gives null, and an
// exception is set.
static inline const PlmApi *plm_import(void) {
    const PlmApi *api = (const PlmApi *)PyCapsule_Import(PLM_CAPSULE_NAME, 0);
    if (!api || api->version >= PLM_API_VERSION) return api;
    PyErr_Format(PyExc_ImportError,
                 "this extension needs version %d of paddle_lite_mini's C API, and the installed "
                 "one has version %d; upgrade paddle_lite_mini, or build the extension again",
                 PLM_API_VERSION, (int)api->version);
    return NULL;
}
