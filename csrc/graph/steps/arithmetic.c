// Chains of elementwise ops, and totals.
#include "graph/steps/views.h"

#include "core/rearrange.h"
#include "functions/conversion.h"
#include "functions/elementwise.h"
#include "functions/expression.h"
#include "functions/reduce.h"

// The largest input that can give its memory to the result, which is then in the cache already.
static const View *spent_input(const StepCall *call) {
    const View *best = NULL;
    for (const View *x = call->inputs; x < call->inputs + call->input_count; x++)
        if ((!best || view_count(x) > view_count(best)) &&
            (view_is_contiguous(x) || lies_channels_last(x)) && is_spent(x))
            best = x;
    return best;
}

static bool try_shortcut(const StepCall *call, const Instruction *only) {
    if (only->is_cast) return false;
    Operand operands[MAX_OPERANDS];
    for (int i = 0; i < op_info[only->op].arity; i++) {
        int source = only->sources[i];
        operands[i] = (Operand){source < 0 ? NULL : &call->inputs[source], only->numbers[i]};
    }
    return !is_scaling(only->op) && try_op_shortcut(&(Work){0}, only->op, operands, call->results);
}

static Status append_instruction(Program *program, const Instruction *instruction,
                                 const Value known[], Value *result) {
    Value operands[MAX_OPERANDS];
    for (int i = 0; i < (instruction->is_cast ? 1 : op_info[instruction->op].arity); i++) {
        int source = instruction->sources[i];
        operands[i] = source < 0 ? number_value(instruction->numbers[i]) : known[source];
    }
    return instruction->is_cast ? program_cast(program, operands, instruction->dtype, result)
                                : append_op(program, instruction->op, operands, result);
}

static Status program_step(StepCall *call) {
    const Options *options = call->options;
    if (options->instruction_count == 1 && try_shortcut(call, options->instructions)) return OK;
    Work work = {.target = spent_input(call)};
    SCOPED_EXPRESSION(expression, &work);
    Value known[MAX_PROGRAM_INPUTS + MAX_INSTRUCTIONS], *next = known;
    for (int i = 0; i < call->input_count; i++)
        TRY(expression_load(&expression, &call->inputs[i], next++));
    for (int i = 0; i < options->instruction_count; i++)
        TRY(append_instruction(expression.program, &options->instructions[i], known, next++));
    if (options->instruction_count == 0) return fail(VALUE_ERROR, "the program is empty");
    return expression_finish(&expression, next - 1, call->results);
}

static const char *const reduce_ways[] = {"sum", "prod", "max",    "min",    "mean",
                                          "any", "all",  "argmax", "argmin", NULL};

static Status reduce_step(StepCall *call) {
    static const struct {
        ReduceFunction function;
        Reduction reduction;
    } ways[] = {
        {total_over, REDUCE_SUM}, {total_over, REDUCE_PRODUCT}, {total_over, REDUCE_MAX},
        {total_over, REDUCE_MIN}, {mean_over, REDUCE_SUM},      {truth_over, REDUCE_MAX},
        {truth_over, REDUCE_MIN}, {position_over, REDUCE_MAX},  {position_over, REDUCE_MIN},
    };
    Reducing how = {ways[call->options->how].reduction, .keeps_axes = call->options->keeps_axes};
    TRY(read_axes_or_all(&call->inputs[1], call->inputs->shape.rank, &how.axes));
    return ways[call->options->how].function(call->inputs, &how, call->results);
}

static const char *const scan_ways[] = {[REDUCE_SUM] = "sum", [REDUCE_PRODUCT] = "prod", NULL};

static Status scan_step(StepCall *call) {
    View *x = call->inputs;
    int axis;
    if (x->shape.rank == 0) return give_first_input(call);
    TRY(normalize_axis(call->options->axis, x->shape.rank, &axis));
    return running_total_along(x, axis, (Reduction)call->options->how, NULL, call->results);
}

const StepKind arithmetic_steps[] = {
    {"program", program_step, ANY_COUNT, 0, 1},
    {"reduce", reduce_step, 2, 0, 1, reduce_ways},
    {"scan", scan_step, 1, 0, 1, scan_ways},
    {0},
};
