// The elementwise ops, as data. The rows are in table.inc.
#pragma once

#include "base/dtype.h"

enum { MAX_OPERANDS = 4 };

typedef enum {
#define OP(name, ...) OP_##name,
#include "ops/table.inc"
#undef OP
    OP_COUNT
} Op;

// The result's dtype, given the dtype T that the operands share.
typedef enum {
    RESULT_SAME,    // T
    RESULT_BOOL,    // bool
    RESULT_REAL,    // the dtype of T's real part
    RESULT_COMPLEX, // the complex dtype whose parts are T
    RESULT_CHOSEN,  // T; the first operand is a bool that takes no part in promotion
} ResultRule;

// How an op treats operands of one kind.
typedef enum {
    ROUTE_NO,  // it refuses them
    ROUTE_YES, // it has a body for them; 16-bit floats use the float32 body
    ROUTE_U8,  // bools use the uint8 body, and the result is a bool again
    ROUTE_F32, // they become float32
    ROUTE_F64, // they become float64
    // YES, with a second body, quick_<op>, that gives the same bits where suits_quick_<op> holds.
    // It leaves out the rare operands, which would slow the loop or keep it from vectorising.
    ROUTE_QUICK = ROUTE_YES,
} Route;

typedef enum {
    METHOD = 1,   // also a Tensor method
    IN_PLACE = 2, // also has a form whose name ends in an underscore
    HIDDEN = 4,   // no function of its own: another function's option selects it
    DIVIDES = 8,  // on integers, a zero second operand is an error
} OpFlag;

typedef struct {
    const char *name;
    int arity;
    ResultRule result;
    Route routes[KIND_COUNT];
    int cost; // of one float32 element, in parallel_for's unit
    unsigned flags;
    const char *signature;
    const char *doc;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];
