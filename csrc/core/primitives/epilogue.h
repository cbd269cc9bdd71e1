// What a product or a convolution does to its result while that is still in the cache: a short
// chain of elementwise ops, after the bias. It may round less often than the ops would one by one.
#pragma once

#include "core/primitive.h"
#include "ops/op.h"

enum { MAX_EPILOGUE_STEPS = 4 };

// The value so far is the op's first operand. The others are constants, or the second is the job's
// residual: an input with the result's shape, dtype and strides.
typedef struct {
    Op op;
    bool takes_residual;
    float constants[MAX_OPERANDS - 1];
} EpilogueStep;

typedef struct {
    int count;
    EpilogueStep steps[MAX_EPILOGUE_STEPS];
} Epilogue;

// `result` has been outlined.
Status check_epilogue(const Epilogue *epilogue, const View *residual, const View *result);
