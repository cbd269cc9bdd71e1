#include "gpu/program/schedule.h"

#include <string.h>

enum {
    FEWEST_VECTOR_POSITIONS = 4096, // below this, lanes gain nothing and would cost a compilation
    SECTOR_BYTES = 32,              // the least that a GPU fetches
    MOST_TILE_LANES = 4,
    MOST_THREAD_COST = 1024, // bounds the kernel's length, since each lane is printed
    LARGEST_NARROW_INDEX = INT32_MAX - (1 << 16), // leaves room for the last group's idle threads
};

static bool needs_wide_indices(const Program *program, const Plan *plan) {
    for (const View *view = program->views; view < program->views + program->view_count; view++)
        if (view->storage->bytes > (size_t)(LARGEST_NARROW_INDEX * dtype_size(view->dtype)))
            return true;
    return plan_positions(plan) > LARGEST_NARROW_INDEX;
}

static int choose_tile_axis(const Program *program, const Plan *plan) {
    if (plan_positions(plan) < FEWEST_VECTOR_POSITIONS || plan->sizes[0] < TILE_ROWS / 2) return 0;
    for (int view = 0; view < program->view_count; view++) {
        const int64_t *strides = plan->strides[view];
        if (magnitude(strides[0]) * dtype_size(program->views[view].dtype) < SECTOR_BYTES) continue;
        for (int axis = 1; axis < plan->rank; axis++)
            if (magnitude(strides[axis]) == 1 && plan->sizes[axis] >= TILE_ROWS / 2) return axis;
    }
    return 0;
}

// As many as fill a vector of the widest view that is walked element by element.
static int choose_lanes(const Program *program, const Plan *plan, bool tiled, int vector_bytes) {
    if (plan_positions(plan) < FEWEST_VECTOR_POSITIONS) return 1;
    int64_t widest = 0, cost = 0;
    for (int view = 0; view < program->view_count; view++)
        if (plan->strides[view][0] == 1)
            widest = larger(widest, dtype_size(program->views[view].dtype));
    for (const Node *node = program->nodes; node < program->nodes + program->node_count; node++)
        cost += node->kind == NODE_APPLY ? 4 + op_info[node->op].cost : 4;
    int lanes = tiled ? MOST_TILE_LANES : widest ? vector_bytes / (int)widest : 1;
    while (lanes > 1 && lanes * cost > MOST_THREAD_COST) lanes /= 2;
    return lanes;
}

static Access choose_access(const Schedule *schedule, const Plan *plan, const View *view,
                            const int64_t strides[]) {
    if (schedule->tile_axis) return strides[0] ? ACCESS_STRIDED : ACCESS_SHARED;
    bool dense = true, constant = true, rows_aligned = true;
    int64_t dense_stride = 1;
    for (int axis = 0; axis < plan->rank; axis++) {
        dense &= strides[axis] == dense_stride;
        constant &= strides[axis] == 0;
        rows_aligned &= axis == 0 || strides[axis] % schedule->lanes == 0;
        dense_stride *= plan->sizes[axis];
    }
    bool aligned = view->offset % (schedule->lanes * dtype_size(view->dtype)) == 0;
    if (dense && aligned) return ACCESS_DENSE;
    if (schedule->lanes == 1) return ACCESS_STRIDED;
    if (schedule->ragged) return constant ? ACCESS_SHARED : ACCESS_STRIDED;
    if (strides[0] == 0) return ACCESS_SHARED;
    return strides[0] == 1 && aligned && rows_aligned ? ACCESS_ROW : ACCESS_STRIDED;
}

void find_uniform_nodes(const Program *program, const Schedule *schedule, bool uniform[]) {
    for (int i = 0; i < program->node_count; i++) {
        const Node *node = &program->nodes[i];
        uniform[i] = !node_has_view(node) || schedule->access[node->view] == ACCESS_SHARED;
        for (int k = 0; k < node->source_count; k++) uniform[i] &= uniform[node->sources[k]];
    }
}

// Whether every offset that a chain of index nodes can give is a multiple of `lanes`.
static bool offset_is_aligned(const Program *program, const Node *index, int lanes) {
    for (;; index = &program->nodes[index->sources[1]]) {
        if (index->kind != NODE_INDEX || index->stride % lanes) return false;
        if (index->source_count == 1) return true;
    }
}

// A lookup can read a vector only if the lanes share an offset that keeps it aligned.
static void restrict_lookups(Schedule *schedule, const Program *program) {
    bool uniform[MAX_NODES];
    find_uniform_nodes(program, schedule, uniform);
    for (const Node *node = program->nodes; node < program->nodes + program->node_count; node++) {
        if (node->kind != NODE_LOOKUP || schedule->access[node->view] == ACCESS_SHARED) continue;
        int offset = node->sources[0];
        if (!uniform[offset] ||
            !offset_is_aligned(program, &program->nodes[offset], schedule->lanes))
            schedule->access[node->view] = ACCESS_STRIDED;
    }
}

void choose_schedule(Schedule *schedule, const Program *program, const Plan *plan,
                     int vector_bytes) {
    memset(schedule, 0, sizeof *schedule);
    schedule->rank = (uint8_t)plan->rank;
    schedule->tile_axis = (uint8_t)choose_tile_axis(program, plan);
    schedule->lanes = (uint8_t)choose_lanes(program, plan, schedule->tile_axis, vector_bytes);
    schedule->ragged =
        plan->rank > 1 && !schedule->tile_axis && plan->sizes[0] % schedule->lanes != 0;
    schedule->wide = needs_wide_indices(program, plan);
    for (int view = 0; view < program->view_count; view++)
        schedule->access[view] =
            choose_access(schedule, plan, &program->views[view], plan->strides[view]);
    if (program->can_fail) restrict_lookups(schedule, program);
}

int64_t count_steps(const Schedule *schedule, const Plan *plan, int axis) {
    int64_t size = plan->sizes[axis];
    if (!schedule->tile_axis) return size;
    if (axis == 0) return divide_up(size, (int64_t)TILE_COLUMNS * schedule->lanes);
    return axis == schedule->tile_axis ? divide_up(size, TILE_ROWS) : size;
}

int64_t count_threads(const Schedule *schedule, const Plan *plan) {
    int64_t steps = 1;
    for (int axis = 0; axis < plan->rank; axis++) steps *= count_steps(schedule, plan, axis);
    return schedule->tile_axis ? steps * TILE_COLUMNS * TILE_ROWS
                               : divide_up(steps, schedule->lanes);
}
