// Strided copies: packing, broadcasting and transposing.
#pragma once

#include "kernels/block.h"
#include "kernels/dispatch.h"

// The blocks are not empty, and are either apart or the very same.
typedef void (*CopyLoop)(int64_t rows, int64_t columns, const Block *to, const Block *from);

typedef struct {
    CopyLoop by_size[SIZE_CLASSES];
} CopyLoops;

DECLARE_KERNELS(CopyLoops, copy_loops);
