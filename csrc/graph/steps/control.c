// What `if` and `while` are lowered to.
#include "graph/step.h"

#include "functions/conversion.h"

// Inputs past the results are only let go of.
static Status move(StepCall *call) {
    if (call->result_count > call->input_count)
        return fail(VALUE_ERROR, "it gives %d values where %d are expected", call->input_count,
                    call->result_count);
    for (int i = 0; i < call->result_count; i++) view_move(&call->results[i], &call->inputs[i]);
    return OK;
}

static Status jump(StepCall *call) {
    call->jumps = true;
    return OK;
}

static Status jump_unless(StepCall *call) {
    Scalar condition;
    TRY(read_element(call->inputs, "the condition", &condition));
    call->jumps = scalar_as_double(condition) == 0;
    return OK;
}

const StepKind control_steps[] = {
    {"move", move, ANY_COUNT, 0, ANY_COUNT},
    {"jump", jump, 0, 0, 0},
    {"jump_unless", jump_unless, 1, 0, 0},
    {0},
};
