// The end of a function that makes a tensor out of nothing.
#pragma once

#include "python/call/function.h"

#include "core/copy.h"
#include "python/objects/place.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

// Gives the values in `dtype`, on the device asked for or else the default one. `options` are the
// arguments device and requires_grad.
static inline Status give_created(Call *call, View *values, DType dtype,
                                  PyObject *const options[2]) {
    Device *device = default_device();
    bool requires_grad;
    TRY(parse_place(options[0], &device));
    TRY(parse_flag(options[1], &requires_grad));
    TRY(view_convert(values, device, dtype));
    TRY(tensor_wrap(values, &call->result));
    ((Tensor *)call->result)->stop_gradient = !requires_grad;
    return OK;
}
