// The ops that every type has. They need only is_true.

BODY Bool NAME(logical_and)(T x, T y) { return NAME(is_true)(x) & NAME(is_true)(y); }
BODY Bool NAME(logical_or)(T x, T y) { return NAME(is_true)(x) | NAME(is_true)(y); }
BODY Bool NAME(logical_xor)(T x, T y) { return NAME(is_true)(x) ^ NAME(is_true)(y); }
BODY Bool NAME(logical_not)(T x) { return !NAME(is_true)(x); }
