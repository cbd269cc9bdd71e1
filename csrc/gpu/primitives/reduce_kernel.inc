// The kernel of one reduction over one element type, in the order that ops/reduction.h lays down.
// Threads never meet, so it needs no group size or shared memory. These are defined first:
//
//     Item, Total    the types read and written      LOAD(item)     an Item as a Total
//     LANES, CHUNK   as in ops/reduction.h           COMBINE(a, b)  of two Totals
//
// A run is one chunk of one output. Neighbouring threads take what lies side by side in memory:
// the lanes of a run if `width` is 1, and otherwise the same lane of `width` outputs.

// Goes on from `total` over `count` more items, each `stride` after the last.
BODY Total fold(Total total, GLOBAL const Item *items, Int32 count, Int64 stride) {
#pragma unroll 4
    for (Int32 i = 0; i < count; i++) total = COMBINE(total, LOAD(items[i * stride]));
    return total;
}

BODY Total lane_total(GLOBAL const Item *first, Int32 length, Int64 stride, Int32 lane) {
    return fold(LOAD(first[lane * stride]), first + (lane + LANES) * stride, length / LANES - 1,
                LANES * stride);
}

// Takes one coordinate of an output off its number. The last axis has a size of 0.
#define MOVE_ALONG(size, stride)                                                                   \
    if (output > 0) {                                                                              \
        Int64 rest = size ? output / size : 0;                                                     \
        first += (output - rest * size) * stride;                                                  \
        output = rest;                                                                             \
    }

KERNEL void run(GLOBAL char *input_memory, Int64 input_start, GLOBAL char *lane_memory,
                Int64 lane_start, GLOBAL char *total_memory, Int64 total_start, Int32 step,
                Int64 threads, Int64 width, Int64 chunks, Int64 whole_length, Int64 stride,
                Int64 size0, Int64 stride0, Int64 size1, Int64 stride1, Int64 size2, Int64 stride2,
                Int64 size3, Int64 stride3, Int64 size4, Int64 stride4, Int64 size5, Int64 stride5,
                Int64 size6, Int64 stride6, Int64 size7, Int64 stride7) {
    Int64 worker = WORK_ITEM;
    if (worker >= threads) return;
    Int64 line = width == 1 ? worker : worker / width, column = worker - line * width;
    Int32 lane = 0;
    if (step == TOTAL_LANES) lane = (Int32)(line % LANES), line /= LANES;
    Int64 row = chunks == 1 ? line : line / chunks, chunk = line - row * chunks;
    Int64 output = row * width + column;

    GLOBAL const Item *first = (GLOBAL const Item *)(input_memory + input_start);
    first += chunk * CHUNK * stride;
    MOVE_ALONG(size0, stride0)
    MOVE_ALONG(size1, stride1)
    MOVE_ALONG(size2, stride2)
    MOVE_ALONG(size3, stride3)
    MOVE_ALONG(size4, stride4)
    MOVE_ALONG(size5, stride5)
    MOVE_ALONG(size6, stride6)
    MOVE_ALONG(size7, stride7)
    Int32 length = (Int32)minimum_Int64(CHUNK, whole_length - chunk * CHUNK);

    GLOBAL Total *kept = (GLOBAL Total *)(lane_memory + lane_start);
    if (step == TOTAL_LANES) {
        if (length >= LANES) kept[worker] = lane_total(first, length, stride, lane);
        return;
    }

    Total lanes[LANES];
    Int32 done = length < LANES ? 1 : length - length % LANES;
    if (length < LANES) {
        lanes[0] = LOAD(first[0]);
    } else {
#pragma unroll
        for (lane = 0; lane < LANES; lane++)
            lanes[lane] = step == JOIN_LANES ? kept[(line * LANES + lane) * width + column]
                                             : LOAD(first[lane * stride]);
        for (Int32 at = LANES; step == WHOLE_RUNS && at < done; at += LANES) {
#pragma unroll
            for (lane = 0; lane < LANES; lane++)
                lanes[lane] = COMBINE(lanes[lane], LOAD(first[(at + lane) * stride]));
        }
#pragma unroll
        for (Int32 count = LANES / 2; count > 0; count /= 2) {
#pragma unroll
            for (lane = 0; lane < count; lane++)
                lanes[lane] = COMBINE(lanes[lane], lanes[lane + count]);
        }
    }
    GLOBAL Total *totals = (GLOBAL Total *)(total_memory + total_start);
    totals[worker] = fold(lanes[0], first + done * stride, length - done, stride);
}
