#include "functions/conversion.h"

#include "core/copy.h"
#include "functions/expression.h"

Status cast_as_program(const Work *work, const View *x, DType dtype, View *result) {
    SCOPED_EXPRESSION(expression, work);
    Value value;
    TRY(expression_load(&expression, x, &value));
    TRY(program_cast(expression.program, &value, dtype, &value));
    return expression_finish(&expression, &value, result);
}

Status copy_as(const Work *work, const View *x, Device *device, DType dtype, View *result) {
    if (device == view_device(x)) return cast(work, x, dtype, result);
    x = original_of(x);
    TRY(check_readable(x));
    SCOPED_VIEW(held);
    view_share(&held, x);
    return view_copy(result, &held, device, dtype);
}

Status read_element(const View *view, const char *name, Scalar *value) {
    if (view_count(view) != 1)
        return fail(VALUE_ERROR, "%s must have one element, but has shape %s", name,
                    shape_text(&view->shape).text);
    SCOPED_VIEW(copy);
    if (!view_is_on_host(view)) TRY(view_copy(&copy, view, &host_device, view->dtype));
    *value = scalar_load(view_data(copy.storage ? &copy : view), view->dtype);
    return OK;
}

Status check_list_length(int64_t length, const char *name) {
    if (length <= MAX_RANK) return OK;
    return fail(VALUE_ERROR, "%s has %lld entries, and a tensor has at most %d dimensions", name,
                (long long)length, MAX_RANK);
}

Status read_integers(const View *view, const char *name, Shape *integers) {
    if (dtype_kind(view->dtype) != KIND_INT && view_count(view) > 0)
        return fail(TYPE_ERROR, "%s must hold integers, not %s", name, dtype_name(view->dtype));
    TRY(check_list_length(view_count(view), name));
    SCOPED_VIEW(dense);
    TRY(view_contiguous(&dense, view, &host_device, DTYPE_INT64));
    integers->rank = (int)view_count(&dense);
    for (int i = 0; i < integers->rank; i++) integers->sizes[i] = ((int64_t *)view_data(&dense))[i];
    return OK;
}
