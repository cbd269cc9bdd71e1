#include "ops/op.h"

const OpInfo op_info[OP_COUNT] = {
#define OP(name, arity, result, bools, ints, floats, complexes, ...)                               \
    {#name,                                                                                        \
     arity,                                                                                        \
     RESULT_##result,                                                                              \
     {ROUTE_##bools, ROUTE_##ints, ROUTE_##floats, ROUTE_##complexes},                             \
     __VA_ARGS__},
#include "ops/table.inc"
#undef OP
};
