// The functions made of the op table's ops. An operand's view may be a tensor's own, which can
// change once work begins, so each is read before that.
#pragma once

#include "cpu/program/shortcut.h"
#include "functions/work.h"

// An op of one operand and its default parameters, to apply to a result. A null one is none.
typedef struct {
    Op op;
    Scalar parameters[MAX_OPERANDS - 1];
} Activation;

static inline bool is_scaling(Op op) { return op == OP_scale || op == OP_scale_biased; }

// program_apply, with what the functions pow and scale add to their ops. May change the operands.
Status append_op(Program *program, Op op, Value operands[], Value *result);

// apply_op without its shortcut.
Status apply_op_as_program(const Work *work, Op op, const Operand operands[], View *result);

static inline bool try_op_shortcut(const Work *work, Op op, const Operand operands[],
                                   View *result) {
    for (int i = 0; i < op_info[op].arity; i++)
        if (operands[i].view && !work_is_eager(work, operands[i].view)) return false;
    return op != OP_pow && shortcut_apply(op, operands, result);
}

static inline Status apply_op(const Work *work, Op op, const Operand operands[], View *result) {
    if (try_op_shortcut(work, op, operands, result)) return OK;
    return apply_op_as_program(work, op, operands, result);
}

// op(x, alpha * y), of the operands x, y and alpha.
Status apply_scaled(const Work *work, Op op, const Operand operands[3], View *result);

// A binary op whose operand of lower rank begins at `axis` of the other, or ends with it for -1.
Status apply_at_axis(const Work *work, Op op, const View *x, const View *y, int64_t axis,
                     const Activation *activation, View *result);

// Of condition, x and y.
Status where(const Work *work, const Operand operands[3], View *result);

// Of x, mask and value.
Status masked_fill(const Work *work, const Operand operands[3], View *result);

// Of x, y, rtol and atol.
Status isclose(const Work *work, const Operand operands[4], bool equal_nan, View *result);

// Of x, scale and bias.
Status scale(const Work *work, const Operand operands[3], bool bias_after_scale,
             const Activation *activation, View *result);

Status round_to_decimals(const Work *work, const Operand *x, int64_t decimals, View *result);

// Of x, min and max. A bound may be null.
Status clip(const Work *work, const Operand *const operands[3], View *result);

// Of x and what takes the place of NaN, infinity and its negative, each of which may be null.
Status nan_to_num(const Work *work, const Operand *const operands[4], View *result);

// The weight has one slope, or one for each position of axis 1, or of the last axis.
Status prelu(const Work *work, const View *x, const View *weight, bool channels_last, View *result);
