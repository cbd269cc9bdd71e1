// Elementwise functions that have no row in the op table, because another op does their work.
#include "python/module.h"

#include "python/parse/arguments.h"
#include "python/functions/elementwise.h"
#include "python/call/expression.h"

static Status masked_fill(Call *call) {
    SCOPED_EXPRESSION(expression);
    Value given[3];
    TRY(expression_operands(&expression, call, 3, given));
    TRY(program_cast(expression.program, &given[2], given[0].dtype, &given[2]));
    return expression_finish_with(&expression, OP_where, (Value[]){given[1], given[2], given[0]},
                                  call);
}

static Status prelu(Call *call) {
    static const char *const formats[] = {"NC",  "NCL",  "NCHW",  "NCDHW",
                                          "NLC", "NHWC", "NDHWC", NULL};
    enum { FIRST_CHANNELS_LAST = 4 };
    int format;
    SCOPED_VIEW(weight);
    TRY(parse_choice(call->args[2], "data_format", formats, &format));
    TRY(parse_tensor(call->args[1], "weight", &weight));
    TRY(require_tensor(call->args[0], "x"));

    SCOPED_EXPRESSION(expression);
    Value operands[2];
    TRY(expression_operands(&expression, call, 1, operands));
    const Shape *shape = &expression.shape;
    int channel_axis = format >= FIRST_CHANNELS_LAST ? shape->rank - 1 : 1;
    if (view_count(&weight) == 1) {
        weight.shape.rank = 0;
    } else if (weight.shape.rank != 1 || shape->rank < 2 ||
               weight.shape.sizes[0] != shape->sizes[channel_axis]) {
        return fail(VALUE_ERROR, "a weight of shape %s is not one per channel of %s shape %s",
                    shape_text(&weight.shape).text, formats[format], shape_text(shape).text);
    } else {
        while (channel_axis + weight.shape.rank < shape->rank)
            TRY(view_insert_axis(&weight, weight.shape.rank, 1));
    }
    TRY(expression_view(&expression, &weight, &operands[1]));
    return expression_finish_with(&expression, OP_leaky_relu, operands, call);
}

static Status swish(Call *call) { return apply_op(call, OP_silu); }

const FunctionSpec derived_op_functions[] = {
    {"masked_fill", "x, mask, value, name=None", masked_fill, METHOD | IN_PLACE | FUSABLE,
     "x with value wherever mask holds."},
    {"prelu", "x, weight, data_format='NCHW', name=None", prelu, FUSABLE,
     "leaky_relu with one slope, or one per channel, from a tensor."},
    {"swish", "x, name=None", swish, FUSABLE, "Another name for silu."},
    {0},
};
