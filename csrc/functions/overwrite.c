#include "functions/overwrite.h"

#include "core/copy.h"

Status copy_into(const View *x, const View *source, View *replacement) {
    if (shapes_equal(&x->shape, &source->shape)) return view_assign(x, source);
    return view_copy(replacement, source, view_device(x), x->dtype);
}

Status set_value(const View *x, const View *value) {
    if (shapes_equal(&x->shape, &value->shape)) return view_assign(x, value);
    return fail(VALUE_ERROR, "a value of shape %s does not fit a tensor of shape %s",
                shape_text(&value->shape).text, shape_text(&x->shape).text);
}
