// Matrix products in float32: result = epilogue(a b + bias).
//
// options: an Epilogue
// inputs:  a [..., m, k] and b [..., k, n], with the same leading sizes and any strides, each
//          float32, float16 or bfloat16; optionally a contiguous float32 bias, of shape [n] or
//          [m, 1]; optionally a residual
// result:  float32 [..., m, n]
//
// The bits do not depend on the number of threads. The weight, which may be packed, is b.
#pragma once

#include "core/primitives/epilogue.h"

extern const Primitive product_primitive;
enum { PRODUCT_A, PRODUCT_B, PRODUCT_BIAS, PRODUCT_RESIDUAL, PRODUCT_INPUTS };

static inline bool is_product_dtype(DType dtype) {
    return dtype == DTYPE_FLOAT32 || dtype_is_half(dtype);
}
