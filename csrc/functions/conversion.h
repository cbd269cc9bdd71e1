// Casting, copying and moving a whole tensor, and reading a small one as C values.
#pragma once

#include "cpu/program/shortcut.h"
#include "functions/work.h"

// cast without its shortcut.
Status cast_as_program(const Work *work, const View *x, DType dtype, View *result);

// A new tensor, even if x has that dtype already.
static inline Status cast(const Work *work, const View *x, DType dtype, View *result) {
    if (work_is_eager(work, x) && shortcut_cast(x, dtype, result)) return OK;
    return cast_as_program(work, x, dtype, result);
}

// The same on `device`. It is contiguous unless it stays where it is.
Status copy_as(const Work *work, const View *x, Device *device, DType dtype, View *result);

// These read a view on any device. `name` is the parameter's, for the error message.
Status read_element(const View *view, const char *name, Scalar *value);
Status read_integers(const View *view, const char *name, Shape *integers);

// Refuses more integers than a Shape holds.
Status check_list_length(int64_t length, const char *name);
