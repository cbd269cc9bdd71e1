// Makes the loops of every op for one element type, and their table, loops_<T>. Included with:
//
//     T        the element type
//     COLUMN   a macro that picks T's kind from the op table's four
//     Real     the type of T's real part, if that is not T
//     Complex  the complex type whose parts are T, if there is one

#ifndef Real
#define Real T
#endif

#define First T
#define Out T
#define MAP(arity) PASTE(map##arity##_SAME_, T)
#include "kernels/elementwise/map.inc"

#define First T
#define Out Bool
#define MAP(arity) PASTE(map##arity##_BOOL_, T)
#include "kernels/elementwise/map.inc"

#define First T
#define Out Real
#define MAP(arity) PASTE(map##arity##_REAL_, T)
#include "kernels/elementwise/map.inc"

#define First Bool
#define Out T
#define MAP(arity) PASTE(map##arity##_CHOSEN_, T)
#include "kernels/elementwise/map.inc"

#ifdef Complex
#define First T
#define Out Complex
#define MAP(arity) PASTE(map##arity##_COMPLEX_, T)
#include "kernels/elementwise/map.inc"
#endif

// IF_BODY(route, code) keeps the code only where the route is YES or QUICK.
#define IF_BODY(route, ...) PASTE(IF_BODY_, route)(__VA_ARGS__)
#define IF_BODY_YES(...) __VA_ARGS__
#define IF_BODY_QUICK(...) __VA_ARGS__
#define IF_BODY_NO(...)
#define IF_BODY_U8(...)
#define IF_BODY_F32(...)
#define IF_BODY_F64(...)

#define DEFINE_YES(loop, map, body) DEFINE_LOOP(loop, map, body)
#define DEFINE_QUICK(loop, map, body) DEFINE_QUICK_LOOP(loop, map, body)

#define OP(name, arity, result, b, i, f, c, ...)                                                   \
    IF_BODY(COLUMN(b, i, f, c),                                                                    \
            PASTE(DEFINE_, COLUMN(b, i, f, c))(                                                    \
                PASTE(name##_loop_, T), PASTE(map##arity##_##result##_, T), PASTE(name##_, T)))
#include "ops/table.inc"
#undef OP

static const OpLoops PASTE(loops_, T) = {
#define OP(name, arity, result, b, i, f, c, ...)                                                   \
    IF_BODY(COLUMN(b, i, f, c), [OP_##name] = PASTE(name##_loop_, T), )
#include "ops/table.inc"
#undef OP
};

#undef T
#undef Real
#undef Complex
