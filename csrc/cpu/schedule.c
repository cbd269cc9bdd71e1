// From nodes to steps: which values the loops can use where they lie, and which are copied first.
#include "cpu/schedule.h"

#include "kernels/divisor_loops.h"
#include "kernels/pair_loops.h"

enum { NEAR_BYTES = 256 << 10, NEAR_LOOKUP_COST = 8, FAR_LOOKUP_COST = 32 };

typedef struct {
    Schedule *schedule;
    int16_t step_of[MAX_NODES];
    int16_t target_of[MAX_NODES]; // a view that the node is stored in, or -1
    int16_t uses[MAX_NODES];
    bool is_full, writes_an_operand;
} Scheduler;

static Step *add_step(Scheduler *scheduler, StepKind kind, int64_t item_size, Extent extent) {
    Schedule *schedule = scheduler->schedule;
    scheduler->is_full |= schedule->step_count == MAX_STEPS;
    if (scheduler->is_full) schedule->step_count = MAX_STEPS - 1;
    Step *step = &schedule->steps[schedule->step_count++];
    *step = (Step){.kind = kind, .extent = extent, .item_size = item_size, .home = IN_SCRATCH};
    return step;
}

static int16_t number_of(const Scheduler *scheduler, const Step *step) {
    return (int16_t)(step - scheduler->schedule->steps);
}

static Step *value_of(const Scheduler *scheduler, int node) {
    return &scheduler->schedule->steps[scheduler->step_of[node]];
}

static void add_source(const Scheduler *scheduler, Step *step, Step *source) {
    step->sources[step->source_count++] = number_of(scheduler, source);
    step->depends |= source->depends;
}

static void place_in_view(const Schedule *schedule, Step *step, int view) {
    const int64_t *strides = schedule->plan->strides[view];
    step->home = (uint8_t)view;
    step->column_stride = strides[0] * step->item_size;
    step->row_stride = schedule->row_axis ? strides[schedule->row_axis] * step->item_size : 0;
    step->extent = (step->column_stride ? BY_COLUMN : 0) | (step->row_stride ? BY_ROW : 0);
    step->depends |= step->extent;
}

static Step *add_view(Scheduler *scheduler, StepKind kind, const Node *node) {
    Step *step = add_step(scheduler, kind, dtype_size(node->dtype), UNIFORM);
    place_in_view(scheduler->schedule, step, node->view);
    return step;
}

// Whether the value's items follow one another in these directions.
static bool is_dense(const Schedule *schedule, const Step *step, Extent along) {
    if ((step->extent & along) != along) return false;
    if (step->home == IN_SCRATCH || along == UNIFORM) return true;
    if (along == BY_ROW) return step->row_stride == step->item_size;
    return step->column_stride == step->item_size &&
           (along == BY_COLUMN || step->row_stride == schedule->columns * step->item_size);
}

static Step *make_dense(Scheduler *scheduler, Step *value, Extent along) {
    if (is_dense(scheduler->schedule, value, along)) return value;
    Step *copy = add_step(scheduler, STEP_COPY, value->item_size, value->extent | along);
    add_source(scheduler, copy, value);
    return copy;
}

// A node that is stored is computed straight into its view, if the layout suits its loop.
static void aim_at_target(Scheduler *scheduler, Step *step, int node) {
    if (scheduler->target_of[node] < 0) return;
    Step aimed = *step;
    place_in_view(scheduler->schedule, &aimed, scheduler->target_of[node]);
    if (aimed.extent == step->extent && is_dense(scheduler->schedule, &aimed, step->along))
        *step = aimed;
}

static Extent loop_direction(const Schedule *schedule, Extent extent) {
    return extent == BY_BOTH && !schedule->is_flat ? BY_COLUMN : extent;
}

static void add_divisor_check(Scheduler *scheduler, Step *divisor) {
    Extent along = loop_direction(scheduler->schedule, divisor->extent);
    divisor = make_dense(scheduler, divisor, along);
    Step *check = add_step(scheduler, STEP_CHECK_DIVISOR, divisor->item_size, divisor->extent);
    check->along = along;
    check->home = IN_PROGRAM; // it has no value
    add_source(scheduler, check, divisor);
}

// For the nodes that are one contiguous loop over their sources.
static Step *add_loop(Scheduler *scheduler, StepKind kind, const Node *node) {
    Step *sources[MAX_OPERANDS];
    Extent extent = UNIFORM;
    for (int i = 0; i < node->source_count; i++) {
        sources[i] = value_of(scheduler, node->sources[i]);
        extent |= sources[i]->extent;
    }
    Extent along = loop_direction(scheduler->schedule, extent);
    unsigned vectors = 0;
    for (int i = 0; i < node->source_count; i++)
        vectors |= (sources[i]->extent & along ? 1U : 0) << i;

    Form form = kind == STEP_LOOP ? form_for(vectors, node->source_count) : ALL_VECTORS;
    for (int i = 0; i < node->source_count; i++)
        if (form == ALL_VECTORS || vectors >> i & 1)
            sources[i] = make_dense(scheduler, sources[i], along);

    Step *step = add_step(scheduler, kind, dtype_size(node->dtype), extent);
    step->along = along;
    step->form = form;
    for (int i = 0; i < node->source_count; i++) add_source(scheduler, step, sources[i]);
    return step;
}

// The bytes that an offset can span, as a measure of how well its lookups will hit the cache.
static int64_t lookup_span(const Program *program, const Node *lookup) {
    int64_t items = 0;
    for (const Node *index = &program->nodes[lookup->sources[0]];;) {
        items += index->bound * magnitude(index->stride);
        if (index->source_count == 1) return items * dtype_size(lookup->dtype);
        index = &program->nodes[index->sources[1]];
    }
}

// Indices that are offsets already, and are read once each, need no pass of their own.
static bool can_check_in_lookup(const Step *table, const Step *offsets, int uses) {
    return offsets->kind == STEP_INDEX && uses == 1 && offsets->source_count == 1 &&
           offsets->index->stride == 1 && offsets->extent & BY_COLUMN &&
           !(table->extent & (BY_COLUMN | ~offsets->extent));
}

static Step *add_lookup(Scheduler *scheduler, const Node *node) {
    Schedule *schedule = scheduler->schedule;
    Step *table = add_view(scheduler, STEP_NONE, node);
    Step *offsets = value_of(scheduler, node->sources[0]);
    Step *step =
        add_step(scheduler, STEP_LOOKUP, table->item_size, table->extent | offsets->extent);
    step->along = step->extent & BY_COLUMN;
    step->is_far = lookup_span(schedule->program, node) > NEAR_BYTES;
    if (can_check_in_lookup(table, offsets, scheduler->uses[node->sources[0]])) {
        step->index = offsets->index;
        offsets->kind = STEP_NONE;
        offsets = &schedule->steps[offsets->sources[0]];
    }
    add_source(scheduler, step, table);
    add_source(scheduler, step, offsets);
    if (offsets->extent & BY_COLUMN)
        schedule->cost += step->is_far ? FAR_LOOKUP_COST : NEAR_LOOKUP_COST;
    return step;
}

// The rounding of arithmetic on widened 16-bit floats can do all three steps itself, which leaves
// the other two unused. Returns null if it is no such rounding.
static Step *add_half_loop(Scheduler *scheduler, const Node *rounding) {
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

// Makes the step of an arithmetic op also do the op before it, if nothing else needs that one.
static void pair_with_source(Scheduler *scheduler, const Node *node, Step *step) {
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

static bool writes_an_operand(const Program *program) {
    const View *target = &program->views[program->view_count - 1];
    for (const View *view = program->views; view < target; view++)
        if (views_may_overlap(view, target)) return true;
    return false;
}

static Step *add_node(Scheduler *scheduler, const Node *node) {
    Schedule *schedule = scheduler->schedule;
    const Node *nodes = schedule->program->nodes;
    Step *step;
    switch ((NodeKind)node->kind) {
    case NODE_CONSTANT:
        step = add_step(scheduler, STEP_NONE, dtype_size(node->dtype), UNIFORM);
        step->home = IN_PROGRAM;
        step->offset = (int32_t)(node->constant - (const char *)schedule->program);
        return step;
    case NODE_LOAD: return add_view(scheduler, STEP_NONE, node);
    case NODE_LOOKUP: return add_lookup(scheduler, node);
    case NODE_INDEX:
        step = add_loop(scheduler, STEP_INDEX, node);
        step->index = node;
        return step;
    case NODE_CAST:
        step = add_half_loop(scheduler, node);
        if (step) return step;
        step = add_loop(scheduler, STEP_LOOP, node);
        step->loop = cast_loop(nodes[node->sources[0]].dtype, node->dtype);
        schedule->cost += 1;
        return step;
    case NODE_APPLY: {
        DType computed = nodes[node->sources[node->source_count - 1]].dtype;
        if (node_checks_divisor(node))
            add_divisor_check(scheduler, value_of(scheduler, node->sources[1]));
        step = add_loop(scheduler, STEP_LOOP, node);
        step->loop = best_loop(node->op, computed, step->form);
        pair_with_source(scheduler, node, step);
        schedule->cost += op_info[node->op].cost * divide_up(dtype_size(computed), 4);
        return step;
    }
    default: {
        Step *value = value_of(scheduler, node->sources[0]);
        if (value->home == node->view) return value;
        step = add_view(scheduler, STEP_COPY, node);
        add_source(scheduler, step, value);
        return step;
    }
    }
}

// Finds each value's last use, and drops the steps whose value has none.
static void find_last_uses(Schedule *schedule) {
    for (int i = schedule->step_count - 1; i >= 0; i--) {
        Step *step = &schedule->steps[i];
        if (step->home == IN_SCRATCH && !step->last_use && step->kind != STEP_INDEX)
            *step = (Step){.kind = STEP_NONE, .home = IN_PROGRAM};
        for (int k = 0; k < step->source_count; k++) {
            Step *source = &schedule->steps[step->sources[k]];
            if (!source->last_use) source->last_use = (int16_t)i;
        }
    }
}

Status schedule_program(Schedule *schedule, const Program *program, const Plan *plan) {
    schedule->program = program;
    schedule->plan = plan;
    schedule->step_count = 0;
    schedule->cost = 1;
    choose_tile_axes(schedule);

    Scheduler scheduler;
    scheduler.schedule = schedule;
    scheduler.is_full = false;
    scheduler.writes_an_operand = writes_an_operand(program);
    for (int i = 0; i < program->node_count; i++) {
        const Node *node = &program->nodes[i];
        scheduler.target_of[i] = -1;
        scheduler.uses[i] = 0;
        for (int k = 0; k < node->source_count; k++) scheduler.uses[node->sources[k]]++;
        if (node->kind == NODE_STORE) scheduler.target_of[node->sources[0]] = node->view;
    }
    for (int i = 0; i < program->node_count; i++) {
        const Node *node = &program->nodes[i];
        Step *step = add_node(&scheduler, node);
        if (step->kind != STEP_NONE) aim_at_target(&scheduler, step, i);
        if (node_has_view(node) && step->extent & BY_COLUMN) schedule->cost += step->item_size;
        scheduler.step_of[i] = number_of(&scheduler, step);
    }
    if (scheduler.is_full) return fail(FUSE_ERROR, "one pass holds at most %d steps", MAX_STEPS);
    find_last_uses(schedule);
    choose_tile_size(schedule);
    return OK;
}
