// The position of the first extreme of each line of Items, by BEATS(a, b); WORST beats nothing. A
// long line has several parts, each a thread's, and a second launch chooses among what they found.
typedef struct {
    Walk walk; // over the lines
    Index lines, length, stride, parts, joins;
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2, Call call) {
    const Numbers n = call.numbers;
    Index line = WORK_ITEM, part = 0, threads = n.joins ? n.lines : n.lines * n.parts;
    if (line >= threads) return;
    // Neighbouring threads take what lies side by side in memory.
    if (!n.joins && n.stride == 1) part = take(&line, n.parts);
    if (!n.joins && n.stride != 1) part = line, line = take(&part, n.lines);
    GLOBAL const Item *items = TENSOR(Item, 1) + walk_to(n.walk, line);
    GLOBAL Int64 *found = TENSOR(Int64, 2) + line * n.parts;

    Item best = WORST;
    Index best_at = 0;
    for (Index i = part; i < (n.joins ? n.parts : n.length); i += n.joins ? 1 : n.parts) {
        Index at = n.joins ? (Index)found[i] : i;
        Item item = LOAD(items[at * n.stride]);
        if (BEATS(item, best) || (item == best && at < best_at)) best = item, best_at = at;
    }
    if (n.joins || n.parts == 1)
        TENSOR(Int64, 0)[line] = best_at;
    else
        found[part] = best_at;
}
#endif
