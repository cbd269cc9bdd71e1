// Every reduction of one element type, as the array reducers_<Item>. Define these first:
//
//     Item               the type                 Wide    the type of its sums and products
//     LOWEST, HIGHEST    its extremes, if it is ordered
//     RUNNING_SUM        its own loop for that, if adding one element at a time would lose digits

#define NAMED(name) PASTE(name##_, Item)

#ifndef LOAD
#define LOAD(item) (item)
#endif

#define FOLD NAMED(sum)
#ifdef RUNNING_SUM
#define SCANS false
#else
#define SCANS true
#define RUNNING_SUM PASTE(NAMED(sum), _scan)
#endif
#define Total Wide
#define COMBINE PASTE(add_, Wide)
#define NEUTRAL PASTE(zero_, Wide)
#define CHOOSES false
#include "kernels/reduce/fold.inc"

#define FOLD NAMED(product)
#define SCANS true
#define Total Wide
#define COMBINE PASTE(multiply_, Wide)
#define NEUTRAL ((Wide){1})
#define CHOOSES false
#include "kernels/reduce/fold.inc"

#ifdef LOWEST
#define FOLD NAMED(max)
#define SCANS false
#define Total Item
#define COMBINE NAMED(greater)
#define NEUTRAL LOWEST
#define CHOOSES true
ALWAYS_INLINE Item NAMED(greater)(Item a, Item b) { return OR_NAN(b > a ? b : a, b); }
#include "kernels/reduce/fold.inc"

#define FOLD NAMED(min)
#define SCANS false
#define Total Item
#define COMBINE NAMED(lesser)
#define NEUTRAL HIGHEST
#define CHOOSES true
ALWAYS_INLINE Item NAMED(lesser)(Item a, Item b) { return OR_NAN(b < a ? b : a, b); }
#include "kernels/reduce/fold.inc"

#define SEARCH NAMED(argmax)
#define BEATS(a, b) ((a) > (b))
#define WORST LOWEST
#include "kernels/reduce/search.inc"

#define SEARCH NAMED(argmin)
#define BEATS(a, b) ((a) < (b))
#define WORST HIGHEST
#include "kernels/reduce/search.inc"
#endif

#define LOOPS(name) PASTE(NAMED(name), _rows), PASTE(NAMED(name), _columns)
static const Reducer NAMED(reducers)[REDUCTION_COUNT] = {
    [REDUCE_SUM] = {LOOPS(sum), RUNNING_SUM},
    [REDUCE_PRODUCT] = {LOOPS(product), PASTE(NAMED(product), _scan)},
#ifdef LOWEST
    [REDUCE_MAX] = {LOOPS(max), NULL, LOOPS(argmax)},
    [REDUCE_MIN] = {LOOPS(min), NULL, LOOPS(argmin)},
#endif
};

#undef LOOPS
#undef RUNNING_SUM
#undef NAMED
#undef LOAD
#undef Item
#undef Wide
#undef LOWEST
#undef HIGHEST
