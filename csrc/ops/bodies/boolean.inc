// The ops on bools. Any byte other than 0 is true, and results are 0 or 1.

BODY Bool is_true_Bool(Bool x) { return x != 0; }

#include "ops/bodies/logic.inc"

BODY Bool bitwise_and_Bool(Bool x, Bool y) { return logical_and_Bool(x, y); }
BODY Bool bitwise_or_Bool(Bool x, Bool y) { return logical_or_Bool(x, y); }
BODY Bool bitwise_xor_Bool(Bool x, Bool y) { return logical_xor_Bool(x, y); }
BODY Bool bitwise_not_Bool(Bool x) { return logical_not_Bool(x); }
BODY Bool where_Bool(Bool condition, Bool x, Bool y) { return (condition ? x : y) != 0; }
