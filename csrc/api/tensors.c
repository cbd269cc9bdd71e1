#include "api/tensors.h"

#include "core/copy.h"
#include "functions/conversion.h"
#include "functions/elementwise.h"
#include "functions/gather.h"
#include "gpu/registry.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"
#include "python/parse/op_names.h"

// The public numbers are fixed. Should ours ever differ, the casts below must become tables.
_Static_assert((int)DTYPE_COMPLEX128 == PLM_COMPLEX128 && (int)PLACE_METAL == PLM_METAL,
               "dtypes and places are numbered as in paddle_lite_mini.h");

static const Work eagerly;

Status handle_wrap(View *view, PlmTensor **handle) {
    PlmTensor *made = malloc(sizeof *made);
    if (!made) return fail(MEMORY_ERROR, "cannot allocate a tensor");
    atomic_init(&made->references, 1);
    view_move(&made->view, view);
    *handle = made;
    return OK;
}

PlmTensor *api_retain(PlmTensor *x) {
    if (x) atomic_fetch_add_explicit(&x->references, 1, memory_order_relaxed);
    return x;
}

// A static C++ tensor outlives the interpreter.
void api_release(PlmTensor *x) {
    if (!x || atomic_fetch_sub(&x->references, 1) > 1 || !Py_IsInitialized()) return;
    HOLD_LOCK();
    view_release(&x->view);
    free(x);
}

Status read_api_dtype(PlmDType given, DType *dtype) {
    if ((unsigned)given >= DTYPE_COUNT)
        return fail(TYPE_ERROR, "no dtype has the number %d", (int)given);
    *dtype = (DType)given;
    return OK;
}

Status read_api_place(PlmPlace place, Device **device) {
    if ((unsigned)place.kind >= PLACE_KIND_COUNT || place.index < 0)
        return fail(VALUE_ERROR, "{%d, %d} is not a place", (int)place.kind, place.index);
    return find_device((Address){(PlaceKind)place.kind, place.index}, device);
}

PlmPlace api_place_of(const Device *device) {
    if (device == &host_device) return (PlmPlace){PLM_CPU};
    Address address = device_address(device);
    return (PlmPlace){(PlmDeviceKind)address.kind, address.index};
}

static Status read_form(PlmDType dtype, int32_t rank, const int64_t sizes[], View *view) {
    if (rank < 0) return fail(VALUE_ERROR, "the rank is %d", rank);
    TRY(check_list_length(rank, "shape"));
    view->shape.rank = rank;
    for (int axis = 0; axis < rank; axis++) view->shape.sizes[axis] = sizes[axis];
    TRY(shape_check(&view->shape));
    return read_api_dtype(dtype, &view->dtype);
}

static Status from_object(PyObject *object, PlmTensor **result) {
    SCOPED_VIEW(view);
    TRY(parse_tensor(object, "the object", &view));
    return handle_wrap(&view, result);
}

PlmError *api_from_object(PyObject *object, PlmTensor **result) {
    return error_from("from_object", from_object(object, result));
}

PlmError *api_to_object(const PlmTensor *x, PyObject **result) {
    return error_from("to_object", tensor_share(&x->view, result));
}

static Status empty(PlmDType dtype, int32_t rank, const int64_t shape[], PlmPlace place,
                    PlmTensor **result) {
    View form;
    Device *device;
    SCOPED_VIEW(view);
    TRY(read_form(dtype, rank, shape, &form));
    TRY(read_api_place(place, &device));
    TRY(view_allocate(&view, device, form.dtype, &form.shape));
    return handle_wrap(&view, result);
}

PlmError *api_empty(PlmDType dtype, int32_t rank, const int64_t shape[], PlmPlace place,
                    PlmTensor **result) {
    RETURN_OUTCOME("empty", empty(dtype, rank, shape, place, result));
}

static void keep_owner(void *owner) {}

static Status wrap(void *data, PlmDType dtype, int32_t rank, const int64_t shape[],
                   const int64_t strides[], void (*release_owner)(void *), void *owner,
                   PlmTensor **result) {
    SCOPED_VIEW(view);
    TRY(read_form(dtype, rank, shape, &view));
    if (view_count(&view) && (!data || (uintptr_t)data % dtype_size(dtype_real_part(view.dtype))))
        return fail(VALUE_ERROR, "%s elements cannot lie at %p", dtype_name(view.dtype), data);
    view_set_contiguous_strides(&view);
    for (int axis = 0; strides && axis < rank; axis++) view.strides[axis] = strides[axis];
    TRY(view_borrow(&view, data, false, keep_owner, owner));
    TRY(handle_wrap(&view, result));
    if (release_owner) (*result)->view.storage->release_owner = release_owner;
    return OK;
}

PlmError *api_wrap(void *data, PlmDType dtype, int32_t rank, const int64_t shape[],
                   const int64_t strides[], void (*release_owner)(void *), void *owner,
                   PlmTensor **result) {
    RETURN_OUTCOME("wrap", wrap(data, dtype, rank, shape, strides, release_owner, owner, result));
}

// The handle of a contiguous view with the same elements.
static Status wrap_contiguous(const View *view, PlmTensor **result) {
    SCOPED_VIEW(dense);
    TRY(view_contiguous(&dense, view, view_device(view), view->dtype));
    return handle_wrap(&dense, result);
}

PlmError *api_contiguous(const PlmTensor *x, PlmTensor **result) {
    RETURN_OUTCOME("contiguous", wrap_contiguous(&x->view, result));
}

static Status copy(const View *x, PlmDType given, PlmPlace place, PlmTensor **result) {
    DType dtype;
    Device *device;
    SCOPED_VIEW(view);
    TRY(read_api_dtype(given, &dtype));
    TRY(read_api_place(place, &device));
    TRY(view_is_contiguous(x) ? copy_as(&eagerly, x, device, dtype, &view)
                              : view_copy(&view, x, device, dtype));
    return handle_wrap(&view, result);
}

PlmError *api_cast(const PlmTensor *x, PlmDType dtype, PlmTensor **result) {
    RETURN_OUTCOME("cast", copy(&x->view, dtype, api_place_of(view_device(&x->view)), result));
}

PlmError *api_copy_to(const PlmTensor *x, PlmPlace place, PlmTensor **result) {
    RETURN_OUTCOME("copy_to", copy(&x->view, (PlmDType)x->view.dtype, place, result));
}

PlmError *api_assign(PlmTensor *target, const PlmTensor *source) {
    RETURN_OUTCOME("assign", view_assign(&target->view, &source->view));
}

static Status gather(const View *x, const View *index, int64_t axis, PlmTensor **result) {
    SCOPED_VIEW(view);
    TRY(gather_slices(&eagerly, x, index, axis, &view));
    return wrap_contiguous(&view, result);
}

PlmError *api_gather(const PlmTensor *x, const PlmTensor *index, int64_t axis, PlmTensor **result) {
    RETURN_OUTCOME("gather", gather(&x->view, &index->view, axis, result));
}

static Status read_operand(const PlmValue *value, Operand *operand) {
    *operand = (Operand){0};
    Scalar *number = &operand->number;
    switch (value->kind) {
    case PLM_KIND_BOOL: *number = (Scalar){KIND_BOOL, .integer = !!value->of.integer}; return OK;
    case PLM_KIND_INTEGER: *number = integer_scalar(value->of.integer); return OK;
    case PLM_KIND_REAL: *number = real_scalar(value->of.real); return OK;
    case PLM_KIND_COMPLEX:
        *number = (Scalar){KIND_COMPLEX, .real = value->of.parts[0], .imag = value->of.parts[1]};
        return OK;
    default:
        if (value->kind != PLM_KIND_TENSOR || !value->of.tensor)
            return fail(TYPE_ERROR, "an operand must be a tensor or a number");
        operand->view = &value->of.tensor->view;
        return OK;
    }
}

static Status elementwise(const char *name, const PlmValue values[], int32_t count,
                          PlmTensor **result) {
    Op op;
    SCOPED_OBJECT(text);
    TRY(own(PyUnicode_FromString(name), &text));
    TRY(find_op(text, "an elementwise op", &op));
    if (count != op_info[op].arity)
        return fail(TYPE_ERROR, "%s takes %d operands, not %d", name, op_info[op].arity, count);
    Operand operands[MAX_OPERANDS];
    bool has_tensor = false;
    for (int i = 0; i < count; i++) {
        TRY(read_operand(&values[i], &operands[i]));
        has_tensor |= operands[i].view != NULL;
    }
    if (!has_tensor) return fail(TYPE_ERROR, "an operand of %s must be a tensor", name);
    SCOPED_VIEW(view);
    TRY(op == OP_where ? where(&eagerly, operands, &view)
                       : apply_op(&eagerly, op, operands, &view));
    return wrap_contiguous(&view, result);
}

PlmError *api_elementwise(const char *op, const PlmValue operands[], int32_t count,
                          PlmTensor **result) {
    RETURN_OUTCOME("elementwise", elementwise(op, operands, count, result));
}
