// How a batch of like products is cut into parts for the threads.
#pragma once

#include "cpu/gemm/gemm.h"
#include "cpu/workspace.h"

typedef struct {
    GemmPlan gemm;
    int64_t batch, row_parts, column_parts, part_cost;
} Shares;

// `like` has the sizes, strides and dtypes of each product. Reserves the scratch memory.
Shares plan_shares(const Gemm *like, bool has_packed_b, int64_t batch, Prepared *prepared);

// `product(context, i)` gives product i of the batch.
typedef Gemm (*ProductOfBatch)(const void *context, int64_t index);
void run_shares(const Shares *shares, ProductOfBatch product, const void *context,
                Workspace scratch);
