// When to write results with streaming stores. They pay where memory is all that a program waits
// for, and cost an extra step and smaller tiles everywhere else.
#include "cpu/program/schedule.h"

#include "kernels/movement/stream_loops.h"

enum {
    LEAST_BYTES = 30 << 20, // beyond what a process can expect of a last-level cache
    MOST_OP_COST = 8,
};

// A tile that ends inside a word has to wait for that word's cache line.
static bool fills_words_in_order(const Schedule *schedule, const Node *store) {
    const int64_t *strides = schedule->plan->strides[store->view];
    if (strides[0] != 1 || !schedule->row_axis) return strides[0] == 1;
    return strides[schedule->row_axis] == schedule->columns &&
           (schedule->is_flat || schedule->columns * dtype_size(store->dtype) % STREAMED_WORD == 0);
}

bool is_worth_streaming(const Schedule *schedule) {
    const Program *program = schedule->program;
    const View *target = &program->views[program->view_count - 1];
    if (!HAS_STREAMING_STORES || view_count(target) * dtype_size(target->dtype) < LEAST_BYTES)
        return false;
    int op_cost = 0;
    for (const Node *node = program->nodes; node < program->nodes + program->node_count; node++) {
        if (node->kind == NODE_LOOKUP) return false;
        if (node->kind == NODE_APPLY) op_cost += op_info[node->op].cost;
        if (node->kind == NODE_STORE && !fills_words_in_order(schedule, node)) return false;
        int64_t step = node->kind == NODE_LOAD ? schedule->plan->strides[node->view][0] : 0;
        if (step != 0 && step != 1) return false;
    }
    return op_cost <= MOST_OP_COST;
}
