// One call's worth of program, built from Python operands. It is run at once, or, inside fuse,
// left as part of the fused program.
#pragma once

#include "python/call/fusion.h"

typedef struct {
    Program *program;
    Fusion *fusion;
    bool has_tensor;
    Shape shape; // that all the operands so far broadcast to
    Program own;
} Expression;

static inline void expression_begin(Expression *expression) {
    program_begin(&expression->own);
    expression->fusion = current_fusion();
    expression->program = expression->fusion ? &expression->fusion->program : &expression->own;
    expression->has_tensor = false;
    expression->shape.rank = 0;
}

static inline void expression_end(Expression *expression) { program_end(&expression->own); }

#define SCOPED_EXPRESSION(name)                                                                    \
    Expression name __attribute__((cleanup(expression_end)));                                      \
    expression_begin(&(name))

// Whether an object is one that expression_operand takes: a tensor, an array or a number.
bool is_operand(PyObject *object);

Status expression_operand(Expression *expression, PyObject *object, Value *value);
Status expression_view(Expression *expression, const View *view, Value *value);

// Sets the call's result, writing straight into its target if that suits.
Status expression_finish(Expression *expression, const Value *value, Call *call);

// Reads the call's first `count` arguments.
static inline Status expression_operands(Expression *expression, const Call *call, int count,
                                         Value operands[]) {
    for (int i = 0; i < count; i++)
        TRY(expression_operand(expression, call->args[i], &operands[i]));
    return OK;
}

// Applies one last op, and finishes with its result.
static inline Status expression_finish_with(Expression *expression, Op op, const Value operands[],
                                            Call *call) {
    Value result;
    TRY(program_apply(expression->program, op, operands, &result));
    return expression_finish(expression, &result, call);
}
