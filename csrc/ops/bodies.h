// Each op's scalar body, named <op>_<element type>, for every type whose column in table.inc says
// YES. Bodies never trap, and are C, OpenCL C and CUDA at once: they use no pointers, no signed
// overflow and no name that prelude.h does not supply.
//
// The files in bodies/ are included once per element type, which they know as T.
#pragma once

#include "ops/math/coefficients.h"

// An op's name is pasted before it can expand, because `complex`, `isnan` and `exp` may be macros.
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define NAME(op) JOIN(op##_, T)

#define T Bool
#include "ops/bodies/boolean.inc"
#undef T

// UNSIGNED is the unsigned type of T's size.
#define T UInt8
#define UNSIGNED UInt8
#include "ops/bodies/integer.inc"

#define T Int8
#define UNSIGNED UInt8
#include "ops/bodies/integer.inc"

#define T Int16
#define UNSIGNED UInt16
#include "ops/bodies/integer.inc"

#define T Int32
#define UNSIGNED UInt32
#include "ops/bodies/integer.inc"

#define T Int64
#define UNSIGNED UInt64
#include "ops/bodies/integer.inc"

// BY_WIDTH picks the first of its arguments for 32-bit floats, and the second for 64-bit ones.
#if HAS_FLOAT64
#define BY_WIDTH(narrow, wide) wide
#include "ops/bodies/inexact.inc"
#undef BY_WIDTH
#endif

#define BY_WIDTH(narrow, wide) narrow
#include "ops/bodies/inexact.inc"
#undef BY_WIDTH

#undef NAME
