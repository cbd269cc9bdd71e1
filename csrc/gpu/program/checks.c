#include "gpu/program/checks.h"

#include <string.h>

enum { FEWEST_POSITIONS = 1 << 16, FEWEST_POSITIONS_PER_CHECK = 8, MOST_CHECKS = 16 };

static bool node_may_fault(const Program *program, const Node *node) {
    static const char zero[MAX_ITEM_SIZE];
    if (!node_checks_divisor(node)) return node->kind == NODE_INDEX;
    const Node *divisor = &program->nodes[node->sources[1]];
    return divisor->kind != NODE_CONSTANT ||
           memcmp(divisor->constant, zero, dtype_size(divisor->dtype)) == 0;
}

bool may_fault(const Program *program) {
    for (const Node *node = program->nodes; node < program->nodes + program->node_count; node++)
        if (node_may_fault(program, node)) return true;
    return false;
}

// The plan of some operands alone, without the axes along which none of them moves.
static void narrow_plan(Plan *narrow, const Plan *plan, const uint8_t operands[], int count) {
    narrow->rank = 0;
    narrow->operand_count = count;
    for (int axis = 0; axis < plan->rank; axis++) {
        bool moves = false;
        for (int k = 0; k < count; k++) {
            narrow->strides[k][narrow->rank] = plan->strides[operands[k]][axis];
            moves |= narrow->strides[k][narrow->rank] != 0;
        }
        narrow->sizes[narrow->rank] = moves ? plan->sizes[axis] : 1;
        narrow->rank += moves;
    }
    if (narrow->rank == 0) narrow->rank = 1;
}

bool extract_checks(const Program *program, const Plan *plan, Program *checks, Plan *their_plan) {
    if (plan_positions(plan) < FEWEST_POSITIONS) return false;
    Value checked[MOST_CHECKS];
    int count = 0;
    for (int i = 0; i < program->node_count; i++) {
        if (!node_may_fault(program, &program->nodes[i])) continue;
        if (count == MOST_CHECKS) return false;
        checked[count++].node = i;
    }
    bool used[MAX_NODES] = {0};
    program_extract(checks, program, checked, count, used);

    uint8_t operands[MAX_VIEWS];
    count = 0;
    for (int i = 0; i < program->node_count; i++)
        if (used[i] && node_has_view(&program->nodes[i]))
            operands[count++] = program->nodes[i].view;
    narrow_plan(their_plan, plan, operands, count);
    return plan_positions(their_plan) <= plan_positions(plan) / FEWEST_POSITIONS_PER_CHECK;
}
