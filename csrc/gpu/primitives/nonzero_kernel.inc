// The coordinates of a mask's true elements. Each part of the mask is a thread's. A first launch
// counts each part's, and in the second a thread writes its own after those of the parts before it.
typedef struct {
    Index sizes[WALK_AXES + 1]; // innermost first
    Index rank, length, parts, count, only_counts;
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2, Call call) {
    const Numbers n = call.numbers;
    Index part = WORK_ITEM, share = (n.length + n.parts - 1) / n.parts, found = 0;
    if (part >= n.parts) return;
    GLOBAL Int64 *counts = TENSOR(Int64, 2);
    for (Index i = 0; !n.only_counts && i < part; i++) found += (Index)counts[i];

    for (Index at = part * share; at < least((part + 1) * share, n.length); at++) {
        if (!TENSOR(Bool, 1)[at]) continue;
        if (++found > n.count || n.only_counts) continue;
        Index rest = at;
        FOR_UNROLLED (back, WALK_AXES + 1)
            if (back < n.rank)
                TENSOR(Int64, 0)[found * n.rank - 1 - back] = take(&rest, n.sizes[back]);
    }
    if (n.only_counts) counts[part] = found;

    // Another thread of the host may have changed the mask since it was counted.
    if (!n.only_counts && part == n.parts - 1)
        for (Index i = found * n.rank; i < n.count * n.rank; i++) TENSOR(Int64, 0)[i] = 0;
}
#endif
