// The two commonest shapes of a binding, for a function that changes its own view of x.
#pragma once

#include "python/call/function.h"

#include "python/objects/tensor.h"
#include "python/parse/arguments.h"

// f(x)
static inline Status give_changed(Call *call, const char *name, Status (*function)(View *x)) {
    SCOPED_VIEW(x);
    TRY(parse_tensor(call->args[0], name, &x));
    TRY(function(&x));
    return tensor_wrap(&x, &call->result);
}

// f(x, integers), where `name` is that of the integers.
static inline Status give_changed_by(Call *call, const char *name,
                                     Status (*function)(View *x, const Shape *integers)) {
    SCOPED_VIEW(x);
    Shape integers;
    TRY(parse_tensor(call->args[0], "x", &x));
    TRY(parse_integers(call->args[1], name, &integers));
    TRY(function(&x, &integers));
    return tensor_wrap(&x, &call->result);
}
