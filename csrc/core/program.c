#include "core/program.h"

#include "core/promotion.h"

#include <string.h>

// Appends a node with no sources, and makes `result` refer to it.
static Status append(Program *program, NodeKind kind, DType dtype, Strength strength, Value *result,
                     Node **node) {
    if (program->node_count == MAX_NODES)
        return fail(FUSE_ERROR, "one pass holds at most %d steps", MAX_NODES);
    result->strength = strength;
    result->dtype = dtype;
    result->node = program->node_count++;
    *node = &program->nodes[result->node];
    **node = (Node){.kind = kind, .dtype = dtype};
    return OK;
}

static void add_source(Node *node, int source) {
    node->sources[node->source_count++] = (int16_t)source;
}

static Status add_view(Program *program, const View *view, uint8_t *slot) {
    if (program->device && program->device != view_device(view))
        return fail(VALUE_ERROR, "the tensors are on %s and %s; move one with copy_to()",
                    program->device->name, view_device(view)->name);
    if (program->view_count == MAX_VIEWS)
        return fail(FUSE_ERROR, "one pass reads and writes at most %d tensors", MAX_VIEWS);
    program->device = view_device(view);
    *slot = (uint8_t)program->view_count;
    view_share(&program->views[program->view_count++], view);
    return OK;
}

static Status append_access(Program *program, NodeKind kind, const View *view, int source,
                            Value *result) {
    uint8_t slot;
    Node *node;
    TRY(add_view(program, view, &slot));
    TRY(append(program, kind, view->dtype, view->shape.rank ? TENSOR : ZERO_DIM, result, &node));
    node->view = slot;
    if (source >= 0) add_source(node, source);
    return OK;
}

Status program_load(Program *program, const View *view, Value *result) {
    return append_access(program, NODE_LOAD, view, -1, result);
}

Status program_lookup(Program *program, const View *view, const Value *offset, Value *result) {
    return append_access(program, NODE_LOOKUP, view, offset->node, result);
}

Status program_store(Program *program, const Value *value, const View *target) {
    Value stored;
    TRY(program_cast(program, value, target->dtype, &stored));
    return append_access(program, NODE_STORE, target, stored.node, &stored);
}

static Status append_constant(Program *program, Scalar number, DType dtype, Value *result) {
    if (number.beyond_int64 && dtype_kind(dtype) == KIND_INT)
        return fail(OVERFLOW_ERROR, "the integer %.6g does not fit in int64", number.real);
    Node *node;
    TRY(append(program, NODE_CONSTANT, dtype, ZERO_DIM, result, &node));
    scalar_store(number, node->constant, dtype);
    return OK;
}

Status program_cast(Program *program, const Value *value, DType dtype, Value *result) {
    if (value->strength == NUMBER) return append_constant(program, value->number, dtype, result);
    int source = value->node;
    if (value->dtype == dtype) {
        result->strength = value->strength;
        result->dtype = dtype;
        result->node = source;
        return OK;
    }
    Node *node;
    TRY(append(program, NODE_CAST, dtype, value->strength, result, &node));
    add_source(node, source);
    return OK;
}

static bool is_number_outside(const Value *value, DType dtype) {
    return value->strength == NUMBER && dtype_kind(dtype) == KIND_INT &&
           !dtype_holds(dtype, value->number.integer);
}

// A number next to a 16-bit float keeps float32's precision in arithmetic, so that the result is
// rounded once; in a comparison it is rounded first, so that a tensor made from 0.1 equals 0.1.
static Status prepare_operand(Program *program, Op op, const OpTypes *types, const Value *operand,
                              Value *prepared) {
    bool keeps_precision = dtype_kind(types->shared) == KIND_INT ||
                           (operand->strength != TENSOR && op_info[op].result != RESULT_BOOL);
    if (types->shared == types->computed || keeps_precision)
        return program_cast(program, operand, types->computed, prepared);
    TRY(program_cast(program, operand, types->shared, prepared));
    return program_cast(program, prepared, types->computed, prepared);
}

// The operands are nodes of the dtypes that the op's body takes.
ALWAYS_INLINE Status append_apply(Program *program, Op op, const Value operands[], DType produced,
                                  Strength strength, Value *result) {
    Node *node;
    Value value;
    TRY(append(program, NODE_APPLY, produced, strength, &value, &node));
    node->op = (uint8_t)op;
    node->source_count = (uint8_t)op_info[op].arity;
    for (int i = 0; i < op_info[op].arity; i++) node->sources[i] = (int16_t)operands[i].node;
    program->can_fail |= node_checks_divisor(node);
    result->strength = strength;
    result->dtype = produced;
    result->node = value.node;
    return OK;
}

__attribute__((noinline)) static Status apply_with_casts(Program *program, Op op,
                                                         const Value operands[], Value *result) {
    int arity = op_info[op].arity, first = op_info[op].result == RESULT_CHOSEN;
    OpTypes types;
    TRY(resolve_op(op, promote_values(operands + first, arity - first), &types));

    Strength strength = ZERO_DIM;
    for (int i = 0; i < arity; i++) {
        if (operands[i].strength == TENSOR) strength = TENSOR;
        if (dtype_is_float8(operands[i].dtype)) return resolve_op(op, operands[i].dtype, &types);
        // uint8 < 300 and int8 // 200 must see the whole number; the result still wraps.
        if (i >= first && is_number_outside(&operands[i], types.computed)) {
            types.computed = DTYPE_INT64;
            if (types.produced != DTYPE_BOOL) types.produced = DTYPE_INT64;
        }
    }

    Value prepared[MAX_OPERANDS];
    if (first) TRY(program_cast(program, &operands[0], DTYPE_BOOL, &prepared[0]));
    for (int i = first; i < arity; i++)
        TRY(prepare_operand(program, op, &types, &operands[i], &prepared[i]));
    TRY(append_apply(program, op, prepared, types.produced, strength, result));
    return program_cast(program, result, types.result, result);
}

// Most often the operands are tensors of the very dtype that the op computes in.
Status program_apply(Program *program, Op op, const Value operands[], Value *result) {
    DType dtype = operands->dtype;
    bool are_alike = op_info[op].result != RESULT_CHOSEN;
    for (int i = 0; i < op_info[op].arity; i++)
        are_alike &= operands[i].strength == TENSOR && operands[i].dtype == dtype;
    if (!are_alike) return apply_with_casts(program, op, operands, result);
    OpTypes types;
    TRY(resolve_op(op, dtype, &types));
    if (types.computed != dtype || types.produced != types.result)
        return apply_with_casts(program, op, operands, result);
    return append_apply(program, op, operands, types.produced, TENSOR, result);
}

Status program_index(Program *program, const Value *index, int64_t bound, int64_t stride,
                     const Value *offset, Value *result) {
    int source = index->node, earlier = offset ? offset->node : -1;
    Node *node;
    TRY(append(program, NODE_INDEX, DTYPE_INT64, TENSOR, result, &node));
    add_source(node, source);
    if (offset) add_source(node, earlier);
    node->bound = bound;
    node->stride = stride;
    program->can_fail = true;
    return OK;
}

static void mark_needed(const Program *program, const Value values[], int count, bool needed[]) {
    memset(needed, 0, (size_t)program->node_count);
    for (int i = 0; i < count; i++) needed[values[i].node] = true;
    for (int i = program->node_count - 1; i >= 0; i--)
        for (int k = 0; needed[i] && k < program->nodes[i].source_count; k++)
            needed[program->nodes[i].sources[k]] = true;
}

void program_extract(Program *part, const Program *whole, Value values[], int count, bool used[]) {
    bool needed[MAX_NODES];
    mark_needed(whole, values, count, needed);

    int16_t renumbered[MAX_NODES];
    for (int i = 0; i < whole->node_count; i++) {
        if (!needed[i]) continue;
        if (used) used[i] = true;
        renumbered[i] = (int16_t)part->node_count;
        Node *node = &part->nodes[part->node_count++];
        *node = whole->nodes[i];
        for (int k = 0; k < node->source_count; k++)
            node->sources[k] = renumbered[node->sources[k]];
        part->can_fail |= node_can_fail(node);
        if (!node_has_view(node)) continue;
        view_share(&part->views[part->view_count], &whole->views[node->view]);
        node->view = (uint8_t)part->view_count++;
    }
    part->device = whole->device;
    for (int i = 0; i < count; i++) values[i].node = renumbered[values[i].node];
}

Status program_add_last_axes(Program *program, Value *value, int count, bool copied[]) {
    bool needed[MAX_NODES];
    mark_needed(program, value, 1, needed);
    int16_t renumbered[MAX_NODES] = {0};
    for (int i = 0, last = value->node; i <= last; i++) {
        if (!needed[i]) continue;
        copied[i] = true;
        Node copy = program->nodes[i], *node;
        for (int k = 0; k < copy.source_count; k++) copy.sources[k] = renumbered[copy.sources[k]];
        if (node_has_view(&copy)) {
            View view = program->views[copy.view];
            for (int k = 0; k < count; k++) TRY(view_insert_axis(&view, view.shape.rank, 1));
            TRY(add_view(program, &view, &copy.view));
        }
        TRY(append(program, copy.kind, copy.dtype, TENSOR, value, &node));
        *node = copy;
        renumbered[i] = (int16_t)value->node;
    }
    return OK;
}
