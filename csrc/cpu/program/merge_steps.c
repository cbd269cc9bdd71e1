// Each merge saves a trip through scratch memory, and changes no bit of the result.
#include "cpu/program/scheduler.h"

#include "kernels/elementwise/pair_loops.h"

Step *merge_half_arithmetic(Scheduler *scheduler, const Node *rounding) {
    const Node *nodes = scheduler->schedule->program->nodes;
    Node direct = nodes[rounding->sources[0]];
    if (direct.kind != NODE_APPLY || direct.dtype != DTYPE_FLOAT32) return NULL;
    Loop loop = half_loop(direct.op, rounding->dtype);
    Extent along = value_of(scheduler, rounding->sources[0])->along;
    if (!loop || along == UNIFORM) return NULL;
    for (int i = 0; i < direct.source_count; i++) {
        const Node *widening = &nodes[direct.sources[i]];
        if (!(value_of(scheduler, direct.sources[i])->extent & along)) continue;
        if (widening->kind != NODE_CAST || nodes[widening->sources[0]].dtype != rounding->dtype)
            return NULL;
        direct.sources[i] = widening->sources[0];
    }
    direct.dtype = rounding->dtype;
    Step *step = add_loop(scheduler, STEP_LOOP, &direct);
    step->loop = loop;
    return step;
}

static bool can_pair(const Node *node) {
    return node->kind == NODE_APPLY && node->dtype == DTYPE_FLOAT32 && node->op < PAIRED_OPS;
}

void merge_pair(Scheduler *scheduler, const Node *node, Step *step) {
    const Schedule *schedule = scheduler->schedule;
    if (!can_pair(node) || scheduler->writes_an_operand) return;
    for (int side = 1; side >= 0; side--) {
        const Node *source = &schedule->program->nodes[node->sources[side]];
        const Step *inner = &schedule->steps[step->sources[side]];
        if (!can_pair(source) || scheduler->uses[node->sources[side]] > 1 ||
            inner->kind != STEP_LOOP || inner->source_count != 2 || inner->extent != step->extent ||
            inner->depends != step->depends)
            continue;
        step->loop = KERNELS(pair_loops)->inner_outer[source->op][node->op];
        step->form = inner->form | (step->form == ALL_VECTORS ? 0 : OTHER_IS_SCALAR) |
                     (side ? OTHER_IS_FIRST : 0);
        step->sources[2] = step->sources[!side];
        step->sources[0] = inner->sources[0];
        step->sources[1] = inner->sources[1];
        step->source_count = 3;
        return;
    }
}

Step *merge_index(Scheduler *scheduler, const Node *node, const Step *table, Step *lookup) {
    Step *offsets = value_of(scheduler, node->sources[0]);
    bool is_plain = offsets->source_count == 1 && offsets->index->stride == 1;
    bool is_used_once = scheduler->uses[node->sources[0]] == 1 && offsets->extent == lookup->extent;
    if (!is_plain || !is_used_once || !(offsets->extent & BY_COLUMN) || table->extent & BY_COLUMN)
        return offsets;
    lookup->index = offsets->index;
    offsets->kind = STEP_NONE;
    return &scheduler->schedule->steps[offsets->sources[0]];
}
