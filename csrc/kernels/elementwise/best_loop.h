// Some ops have loops that are faster than those made from their bodies, and give the same results.
#pragma once

#include "kernels/elementwise/complex_product_loops.h"
#include "kernels/elementwise/divisor_loops.h"

static inline Loop best_loop(Op op, DType dtype, Form form) {
    if (form == FIRST_VECTOR && dtype_kind(dtype) == KIND_INT) {
        if (op == OP_floor_divide) return KERNELS(divisor_loops)->floor_divide[dtype];
        if (op == OP_remainder) return KERNELS(divisor_loops)->remainder[dtype];
    }
    if (op == OP_multiply && dtype_kind(dtype) == KIND_COMPLEX)
        return KERNELS(complex_product_loops)->by_dtype[dtype];
    return op_loop(op, dtype);
}
