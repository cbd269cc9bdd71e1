#include "functions/conversion.h"

#include "core/copy.h"
#include "cpu/program/shortcut.h"
#include "functions/expression.h"

Status cast(const Work *work, const View *x, DType dtype, View *result) {
    if (work_is_eager(work, x) && shortcut_cast(x, dtype, result)) return OK;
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
