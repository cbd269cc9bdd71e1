// One function's worth of program. Its Work runs it at once, or keeps it as part of a fused one.
#pragma once

#include "functions/work.h"

typedef struct {
    const Work *work;
    Program *program;
    bool has_tensor;
    Shape shape; // that all the operands so far broadcast to
    Program own;
} Expression;

static inline void expression_begin(Expression *expression, const Work *work) {
    program_begin(&expression->own);
    expression->work = work;
    expression->program = work->fusion ? &work->fusion->program : &expression->own;
    expression->has_tensor = false;
    expression->shape.rank = 0;
}

static inline void expression_end(Expression *expression) { program_end(&expression->own); }

#define SCOPED_EXPRESSION(name, work)                                                              \
    Expression name __attribute__((cleanup(expression_end)));                                      \
    expression_begin(&(name), work)

// From here on the expression holds its own reference, and does not look at `view` again.
Status expression_load(Expression *expression, const View *view, Value *value);

static inline Status expression_operands(Expression *expression, const Operand operands[],
                                         int count, Value values[]) {
    for (int i = 0; i < count; i++) {
        if (operands[i].view)
            TRY(expression_load(expression, operands[i].view, &values[i]));
        else
            values[i] = number_value(operands[i].number);
    }
    return OK;
}

// The result is new, or deferred, or shares the work's target.
Status expression_finish(Expression *expression, const Value *value, View *result);

// Applies one last op, and finishes with its value.
static inline Status expression_finish_with(Expression *expression, Op op, const Value operands[],
                                            View *result) {
    Value value;
    TRY(program_apply(expression->program, op, operands, &value));
    return expression_finish(expression, &value, result);
}
