// The layers of a network compute in float32 or float64. A 16-bit float is widened first, and
// rounded once at the end.
#pragma once

#include "core/copy.h"

static inline Status check_float(const View *x, const char *name) {
    if (dtype_kind(x->dtype) == KIND_FLOAT && !dtype_is_float8(x->dtype)) return OK;
    return fail(TYPE_ERROR, "%s must be float16, bfloat16, float32 or float64, not %s", name,
                dtype_name(x->dtype));
}

static inline DType wide_float(DType dtype) {
    return dtype == DTYPE_FLOAT64 ? DTYPE_FLOAT64 : DTYPE_FLOAT32;
}

// A contiguous view of `x` in `dtype`, on its own device. An optional input stays left out.
static inline Status dense_as(View *dense, const View *x, DType dtype) {
    return x->storage ? view_contiguous(dense, x, view_device(x), dtype) : OK;
}
