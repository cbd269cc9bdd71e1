// A program over a few positions needs no tiles, and so no schedule: each node in turn takes them
// all through its loop.
#include "cpu/program/small_program.h"

#include "kernels/elementwise/best_loop.h"
#include "kernels/movement/copy_loops.h"

enum { MOST_POSITIONS = 64, MOST_NODES = 32 };

// A node's value: one item for each position, in order, or else one for them all.
typedef struct {
    const char *data;
    bool varies;
} Items;

typedef struct {
    _Alignas(CACHE_LINE) char bytes[MOST_POSITIONS * MAX_ITEM_SIZE];
} Buffer;

typedef struct {
    const Program *program;
    const Plan *plan;
    int64_t rows, columns;
    Items values[MOST_NODES];
    Buffer buffers[MOST_NODES], spread[MAX_OPERANDS];
} Run;

static Block block_in_view(const Run *run, const Node *node) {
    const int64_t *strides = run->plan->strides[node->view];
    int64_t size = dtype_size(node->dtype);
    return (Block){view_data(&run->program->views[node->view]),
                   (run->rows > 1 ? strides[1] : run->columns * strides[0]) * size,
                   strides[0] * size};
}

static bool is_in_order(const Run *run, const Node *node) {
    const int64_t *strides = run->plan->strides[node->view];
    return strides[0] == 1 && (run->rows == 1 || strides[1] == run->columns);
}

static Block block_of(const Run *run, Items items, DType dtype) {
    int64_t step = items.varies ? dtype_size(dtype) : 0;
    return (Block){(char *)items.data, run->columns * step, step};
}

static void copy(const Run *run, DType dtype, Block to, Block from) {
    KERNELS(copy_loops)
        ->by_size[size_class(dtype_size(dtype))](run->rows, run->columns, &to, &from);
}

static Items in_buffer(const Run *run, DType dtype, Block from, Buffer *buffer) {
    Items items = {buffer->bytes, true};
    copy(run, dtype, block_of(run, items, dtype), from);
    return items;
}

static Items load(const Run *run, const Node *node, Buffer *buffer) {
    if (is_in_order(run, node)) return (Items){view_data(&run->program->views[node->view]), true};
    Block from = block_in_view(run, node);
    if (!from.row_stride && !from.column_stride) return (Items){from.data, false};
    return in_buffer(run, node->dtype, from, buffer);
}

// A cast or an op. It goes straight into its view if the next node would store it there.
static Items compute(Run *run, int number) {
    const Node *nodes = run->program->nodes, *node = &nodes[number], *next = node + 1;
    const void *in[MAX_OPERANDS] = {0};
    unsigned vectors = 0;
    for (int i = 0; i < node->source_count; i++) {
        in[i] = run->values[node->sources[i]].data;
        vectors |= (unsigned)run->values[node->sources[i]].varies << i;
    }
    Form form = form_for(vectors, node->source_count);
    bool spreads = form == ALL_VECTORS && vectors && vectors + 1 != 1U << node->source_count;
    for (int i = 0; spreads && i < node->source_count; i++) {
        if (vectors >> i & 1) continue;
        Block one = {(char *)in[i], 0, 0};
        in[i] = in_buffer(run, nodes[node->sources[i]].dtype, one, &run->spread[i]).data;
    }

    bool is_stored =
        vectors && next->kind == NODE_STORE && next->sources[0] == number && is_in_order(run, next);
    char *out =
        is_stored ? view_data(&run->program->views[next->view]) : run->buffers[number].bytes;
    DType read = nodes[node->sources[larger(node->source_count - 1, 0)]].dtype;
    Loop loop =
        node->kind == NODE_CAST ? cast_loop(read, node->dtype) : best_loop(node->op, read, form);
    loop(vectors ? run->rows * run->columns : 1, out, in, form);
    return (Items){out, vectors != 0};
}

static void store(const Run *run, const Node *node) {
    Items value = run->values[node->sources[0]];
    if (value.data != view_data(&run->program->views[node->view]))
        copy(run, node->dtype, block_in_view(run, node), block_of(run, value, node->dtype));
}

bool run_if_small(const Program *program, const Plan *plan) {
    if (plan->rank > 2 || plan_positions(plan) > MOST_POSITIONS ||
        program->node_count > MOST_NODES || program->can_fail)
        return false;
    Run run;
    run.program = program;
    run.plan = plan;
    run.columns = plan->sizes[0];
    run.rows = plan->rank == 2 ? plan->sizes[1] : 1;
    for (int i = 0; i < program->node_count; i++) {
        const Node *node = &program->nodes[i];
        if (node->kind == NODE_LOAD)
            run.values[i] = load(&run, node, &run.buffers[i]);
        else if (node->kind == NODE_CONSTANT)
            run.values[i] = (Items){node->constant, false};
        else if (node->kind == NODE_STORE)
            store(&run, node);
        else
            run.values[i] = compute(&run, i);
    }
    return true;
}
