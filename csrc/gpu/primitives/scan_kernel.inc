// Running totals down the columns of blocks of [length, width] Items. A long column has several
// parts, each a thread's. A first launch leaves the total of each part, and in the second a thread
// starts from the totals before its own. With IS_COMPENSATED they are sums of Reals; otherwise
// COMBINE makes them, from IDENTITY.
typedef struct {
    Index threads, length, width, parts, only_totals;
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

#if IS_COMPENSATED
typedef Sum Running;
#define START sum_of(-(Real)0)
#define NEXT sum_with
#define VALUE sum_value
#else
typedef Total Running;
#define START IDENTITY
#define NEXT COMBINE
#define VALUE(running) running
#endif

KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2, Call call) {
    const Numbers n = call.numbers;
    Index block = WORK_ITEM;
    if (block >= n.threads) return;
    Index column = take(&block, n.width), part = take(&block, n.parts);
    Index share = (n.length + n.parts - 1) / n.parts, first = block * n.length * n.width + column;
    GLOBAL Running *totals = TENSOR(Running, 2) + block * n.parts * n.width + column;

    Running running = START;
    for (Index i = 0; !n.only_totals && i < part; i++) {
#if IS_COMPENSATED
        running = sum_with(running, totals[i * n.width].rounded);
        running.lost += totals[i * n.width].lost;
#else
        running = COMBINE(running, totals[i * n.width]);
#endif
    }
    for (Index i = part * share; i < least((part + 1) * share, n.length); i++) {
        running = NEXT(running, LOAD(TENSOR(Item, 1)[first + i * n.width]));
        if (!n.only_totals) TENSOR(Total, 0)[first + i * n.width] = VALUE(running);
    }
    if (n.only_totals) totals[part * n.width] = running;
}
#endif
