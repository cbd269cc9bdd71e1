// A program says how to compute one position of a result from the same position of some views.
//
// Every cast, gather and elementwise op is a program of a few nodes, and a fused function is a
// longer one, so a device runs them all through its single `run` entry.
#pragma once

#include "core/plan.h"
#include "core/value.h"
#include "ops/op.h"

enum { MAX_NODES = 400 };

typedef enum {
    NODE_CONSTANT, // `constant`, the same at every position
    NODE_LOAD,     // the element of `view`
    NODE_CAST,     // sources[0], converted
    NODE_APPLY,    // `op` of the sources, whose last one has the dtype of the body to use
    NODE_INDEX,    // an int64 offset: sources[0] * `stride`, plus sources[1] if there is one
    NODE_LOOKUP,   // the element that lies sources[0] elements beyond that of `view`
    NODE_STORE,    // writes sources[0] to the element of `view`
} NodeKind;

// An index is an int32 or int64 in [-bound, bound), and counts from the end if it is negative.
// Any other makes the run fail, and counts as 0 so that the lookup stays in bounds.
typedef struct {
    uint8_t kind;  // NodeKind
    uint8_t dtype; // DType of the node's value
    uint8_t op;    // Op
    uint8_t view;
    uint8_t source_count;
    int16_t sources[MAX_OPERANDS]; // earlier nodes
    union {
        _Alignas(8) char constant[MAX_ITEM_SIZE];
        struct {
            int64_t bound, stride;
        };
    };
} Node;

struct Program {
    Device *device; // of all the views; null while there is none
    int node_count, view_count;
    bool can_fail;         // it checks an index or a divisor
    View views[MAX_VIEWS]; // the program holds a reference to each
    Node nodes[MAX_NODES];
};

static inline bool node_has_view(const Node *node) {
    return node->kind == NODE_LOAD || node->kind == NODE_LOOKUP || node->kind == NODE_STORE;
}

// Whether a zero in sources[1] makes the run fail.
static inline bool node_checks_divisor(const Node *node) {
    return node->kind == NODE_APPLY && (op_info[node->op].flags & DIVIDES) &&
           dtype_kind(node->dtype) == KIND_INT;
}

static inline bool node_can_fail(const Node *node) {
    return node->kind == NODE_INDEX || node_checks_divisor(node);
}

static inline void program_begin(Program *program) {
    program->device = NULL;
    program->node_count = program->view_count = 0;
    program->can_fail = false;
}

static inline void program_end(Program *program) {
    while (program->view_count) view_release(&program->views[--program->view_count]);
}

// Declares an empty program that is ended when it goes out of scope.
#define SCOPED_PROGRAM(name)                                                                       \
    Program name __attribute__((cleanup(program_end)));                                            \
    program_begin(&(name))

// Copies into an empty program just the nodes that `values` depend on, renumbering the values.
// Unless `used` is null, it is set for each node of `whole` that is copied.
void program_extract(Program *part, const Program *whole, Value values[], int count, bool used[]);

// Gives a value `count` more axes of size 1 at its end, by appending a copy of the nodes that it
// depends on. Sets `copied` for each of those.
Status program_add_last_axes(Program *program, Value *value, int count, bool copied[]);

// Each of these appends nodes. `result` may be one of the operands.
Status program_load(Program *program, const View *view, Value *result);
Status program_cast(Program *program, const Value *value, DType dtype, Value *result);

// Promotes the operands, casts them to the dtype that the op computes in, and rounds the result.
Status program_apply(Program *program, Op op, const Value operands[], Value *result);

// `offset` is the result of an earlier call that this one adds to, or null.
Status program_index(Program *program, const Value *index, int64_t bound, int64_t stride,
                     const Value *offset, Value *result);
Status program_lookup(Program *program, const View *view, const Value *offset, Value *result);
Status program_store(Program *program, const Value *value, const View *target);
