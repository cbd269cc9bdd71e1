#include "core/evaluate.h"

Status program_run(const Program *program, const Shape *shape) {
    if (shape_count(shape) == 0) return OK;
    Plan plan; // stores come last, and memory is best written in order
    plan_iteration(&plan, shape, program->views, program->view_count, program->view_count - 1);
    return program->device->run(program->device, program, &plan);
}

// Sets the strides of a dense view whose axes lie in memory in the order of the model's.
static void order_strides_like(const View *model, int64_t strides[MAX_RANK]) {
    for (int axis = 0; axis < model->shape.rank; axis++) {
        strides[axis] = 1;
        for (int other = 0; other < model->shape.rank; other++) {
            int64_t gap = magnitude(model->strides[axis]) - magnitude(model->strides[other]);
            if (gap > 0 || (gap == 0 && other > axis)) strides[axis] *= model->shape.sizes[other];
        }
    }
}

static bool same_strides(const Shape *shape, const int64_t a[], const int64_t b[]) {
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->sizes[axis] > 1 && a[axis] != b[axis]) return false;
    return true;
}

static bool is_full_sized(const View *view, const Shape *shape) {
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->strides[axis] == 0 && view->shape.sizes[axis] > 1) return false;
    return shapes_equal(&view->shape, shape);
}

// Whether the full-sized operands agree on an order other than the usual one, and its strides.
static bool find_shared_order(const Program *program, const Shape *shape, int64_t strides[]) {
    if (shape->rank < 2) return false;
    bool found = false;
    for (const Node *node = program->nodes; node < program->nodes + program->node_count; node++) {
        if (node->kind == NODE_INDEX) return false;
        const View *view = &program->views[node->view];
        if (node->kind != NODE_LOAD || !is_full_sized(view, shape)) continue;
        if (view_is_contiguous(view)) return false;
        int64_t own[MAX_RANK] = {0};
        order_strides_like(view, found ? own : strides);
        if (found && !same_strides(shape, own, strides)) return false;
        found = true;
    }
    return found;
}

static Status evaluate_into(Program *program, const Shape *shape, const Value values[], int count,
                            View results[]) {
    int64_t strides[MAX_RANK] = {0};
    bool reordered = find_shared_order(program, shape, strides);
    for (int i = 0; i < count; i++) {
        TRY(view_allocate(&results[i], program->device, values[i].dtype, shape));
        for (int axis = 0; reordered && axis < shape->rank; axis++)
            results[i].strides[axis] = strides[axis];
        TRY(program_store(program, &values[i], &results[i]));
    }
    return program_run(program, shape);
}

Status program_evaluate(Program *program, const Shape *shape, const Value values[], int count,
                        View results[]) {
    for (int i = 0; i < count; i++) results[i].storage = NULL;
    Status status = evaluate_into(program, shape, values, count, results);
    for (int i = 0; status != OK && i < count; i++) view_release(&results[i]);
    return status;
}

static bool same_positions(const View *a, const View *b) {
    return a->storage == b->storage && a->offset == b->offset &&
           dtype_size(a->dtype) == dtype_size(b->dtype) && shapes_equal(&a->shape, &b->shape) &&
           same_strides(&a->shape, a->strides, b->strides);
}

static bool can_write_directly(const Program *program, const View *target) {
    if (program->device && program->device != view_device(target)) return true; // the store fails
    if (program->can_fail) return false;
    for (const View *view = program->views; view < program->views + program->view_count; view++)
        if (!same_positions(view, target) && views_may_overlap(view, target)) return false;
    return true;
}

static Status store_directly(Program *program, const Value *value, const View *target) {
    TRY(program_store(program, value, target));
    return program_run(program, &target->shape);
}

// Not inlined, so that only this rare way takes a second program's worth of stack.
__attribute__((noinline)) static Status store_fresh(const View *fresh, const View *target) {
    SCOPED_PROGRAM(program);
    Value value;
    TRY(program_load(&program, fresh, &value));
    return store_directly(&program, &value, target);
}

Status program_assign(Program *program, const Value *value, const View *target) {
    TRY(view_check_writable(target));
    if (can_write_directly(program, target)) return store_directly(program, value, target);
    SCOPED_VIEW(result);
    TRY(program_evaluate(program, &target->shape, value, 1, &result));
    return store_fresh(&result, target);
}
