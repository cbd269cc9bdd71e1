// Copies between layouts, dtypes and devices.
#pragma once

#include "core/scalar.h"
#include "core/view.h"

// A new contiguous copy of `source`.
Status view_copy(View *copy, const View *source, Device *device, DType dtype);

// The same, except that a source that is already as asked is shared.
Status view_contiguous(View *result, const View *source, Device *device, DType dtype);

// These two are the same again, in place, on a view that holds its own reference.
Status view_replace_with_copy(View *view);
Status view_convert(View *view, Device *device, DType dtype);

// Writes `source` into the memory of `target`, broadcast, cast and moved as needed. They may
// overlap. On failure the target is unchanged.
Status view_assign(const View *target, const View *source);

Status view_fill(const View *target, Scalar value);
