// Each source file under this folder is compiled once per instruction set, with KERNEL_SET defined
// as that set's name, and exports one const table:
//
//     DECLARE_KERNELS(SumKernels, sum_kernels);               in its header
//     const SumKernels THIS_SET(sum_kernels) = {...};         in its source
//     KERNELS(sum_kernels)->sum[dtype](...)                   in its callers
#pragma once

#include "base/machine.h"

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#ifndef KERNEL_SET
#define KERNEL_SET baseline
#endif
#define THIS_SET(table) PASTE(table##_, KERNEL_SET)

#if defined(__x86_64__)
#define DECLARE_KERNELS(Type, table)                                                               \
    extern const Type table##_baseline, table##_avx2, table##_avx512
#define KERNELS(table)                                                                             \
    (instruction_set == ISA_AVX512 ? &table##_avx512                                               \
     : instruction_set == ISA_AVX2 ? &table##_avx2                                                 \
                                   : &table##_baseline)
#else
#define DECLARE_KERNELS(Type, table) extern const Type table##_baseline
#define KERNELS(table) (&table##_baseline)
#endif

// Promises that the next loop's iterations are independent, which holds when its output is
// either apart from its inputs or exactly one of them.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" // some bodies call the math library
#define VECTORIZE _Pragma("clang loop vectorize(assume_safety)")
#else
#define VECTORIZE _Pragma("GCC ivdep")
#endif
