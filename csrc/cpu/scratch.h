// parallel_for, for tasks that need working memory of their own.
#pragma once

#include "cpu/workspace.h"

// Each call of `task` gets `scratch_bytes` of uninitialised memory. If that runs out, some items
// are left undone and the result is MEMORY_ERROR.
Status parallel_for_with_scratch(int64_t count, int64_t item_cost, int64_t scratch_bytes,
                                 ScratchTask task, void *context);
