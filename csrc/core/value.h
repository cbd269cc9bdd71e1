// What an op is applied to: as a caller gives it, and while a program is built.
#pragma once

#include "core/scalar.h"
#include "core/view.h"

// A tensor, or if `view` is null, a number.
typedef struct {
    const View *view;
    Scalar number;
} Operand;

// In promotion, a weaker operand counts only if it is of a higher kind.
typedef enum { NUMBER, ZERO_DIM, TENSOR } Strength;

// An operand while a program is built: a node, or a number that has no dtype of its own yet.
typedef struct {
    Strength strength;
    DType dtype;
    int node;      // unless it is a NUMBER
    Scalar number; // if it is
} Value;

static inline Value number_value(Scalar number) {
    static const DType usual[KIND_COUNT] = {DTYPE_BOOL, DTYPE_INT64, DTYPE_FLOAT32,
                                            DTYPE_COMPLEX64};
    return (Value){.strength = NUMBER, .dtype = usual[number.kind], .number = number};
}
