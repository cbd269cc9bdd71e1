// Stores that go around the caches. An ordinary store first reads the line that it overwrites,
// which is wasted on a result too large to stay cached.
#pragma once

#include "kernels/block.h"
#include "kernels/dispatch.h"

#if defined(__x86_64__)
#define HAS_STREAMING_STORES 1
#else
#define HAS_STREAMING_STORES 0 // ARM cores notice a run of whole lines by themselves
#endif

enum { STREAMED_WORD = 4 }; // the least that can be streamed, in bytes

typedef struct {
    // The rows of both blocks are dense, and `bytes` long.
    void (*copy)(int64_t rows, int64_t bytes, const Block *to, const Block *from);
    // Orders this thread's streamed stores before its later ones.
    void (*finish)(void);
} StreamLoops;

DECLARE_KERNELS(StreamLoops, stream_loops);
