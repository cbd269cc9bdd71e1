// Which dtype mixed operands share, and which dtypes an op then works in.
#pragma once

#include "core/value.h"
#include "ops/op.h"

DType promote_dtypes(DType a, DType b);
DType promote_values(const Value values[], int count);

typedef struct {
    DType shared;   // what the operands are rounded to
    DType computed; // the element type of the body
    DType produced; // what the body returns
    DType result;   // what that is rounded to
} OpTypes;

// For operands that promote to `shared`. Fails if the op does not take them.
Status resolve_op(Op op, DType shared, OpTypes *types);
