// conv1d, conv2d and conv3d, and their transposes. The variant is the number of spatial axes.
#include "python/functions/lists.h"

#include "functions/floats.h"
#include "python/objects/tensor.h"
#include "python/parse/arguments.h"
#include "python/parse/spatial.h"

enum { X, WEIGHT, BIAS, STRIDE, PADDING };

// The arguments whose places differ from function to function.
typedef struct {
    PyObject *dilation, *groups, *data_format;
} Others;

static Status parse_call(const Call *call, int axes, Others others, View views[], Convolving *how) {
    TRY(parse_tensor(call->args[X], "x", &views[X]));
    TRY(parse_tensor(call->args[WEIGHT], "weight", &views[WEIGHT]));
    TRY(parse_optional_tensor(call->args[BIAS], "bias", &views[BIAS]));
    *how = (Convolving){axes};
    TRY(parse_layout(others.data_format, axes, &how->channels_last));
    TRY(parse_integer(others.groups, "groups", &how->groups));
    TRY(parse_per_axis(call->args[STRIDE], "stride", axes, 1, how->strides));
    TRY(parse_padding(call->args[PADDING], axes, how->channels_last, &how->padding));
    return how->padding.is_same
               ? OK
               : parse_per_axis(others.dilation, "dilation", axes, 1, how->dilations);
}

static Status py_convolve(Call *call) {
    SCOPED_VIEWS(views);
    SCOPED_VIEW(result);
    Convolving how;
    TRY(parse_call(call, call->spec->variant, (Others){call->args[5], call->args[6], call->args[7]},
                   views, &how));
    TRY(convolve(&views[X], &views[WEIGHT], &views[BIAS], &how, &(LayerExtras){0}, &result));
    return tensor_wrap(&result, &call->result);
}

// Paddle has groups before dilation, except in conv2d_transpose.
static Status py_convolve_transposed(Call *call) {
    SCOPED_VIEWS(views);
    SCOPED_VIEW(result);
    PyObject *const *args = call->args, *output_padding = args[5], *output_size = args[8];
    int axes = call->spec->variant;
    Convolving how;
    TRY(parse_call(call, axes,
                   axes == 2 ? (Others){args[6], args[7], args[9]}
                             : (Others){args[7], args[6], args[9]},
                   views, &how));
    TRY(parse_per_axis(output_padding, "output_padding", axes, 0, how.output_padding));
    if (output_size != Py_None) {
        if (how.output_padding[0] || how.output_padding[1] || how.output_padding[2])
            return fail(VALUE_ERROR, "give output_size or output_padding, and not both");
        TRY(parse_per_axis(output_size, "output_size", axes, 1, how.output_size));
    }
    TRY(convolve_transposed(&views[X], &views[WEIGHT], &views[BIAS], &how, &result));
    return tensor_wrap(&result, &call->result);
}

#define FIRST "x, weight, bias=None, stride=1, padding=0, "
#define PLAIN(layout) FIRST "dilation=1, groups=1, data_format='" layout "'"
#define TRANSPOSED(order, layout)                                                                  \
    FIRST "output_padding=0, " order ", output_size=None, data_format='" layout "', name=None"

const FunctionSpec convolution_functions[] = {
    {"conv1d", PLAIN("NCL") ", name=None", py_convolve, 0,
     "Correlate x with a weight of shape [out, in / groups, length]; see conv2d.", 1},
    {"conv2d", PLAIN("NCHW") ", name=None", py_convolve, 0,
     "Correlate x with a weight of shape [out, in / groups, height, width].\n\n"
     "padding is \"SAME\", \"VALID\", one size, [height, width], [top, bottom, left, right], or a "
     "pair for each axis of x.",
     2},
    {"conv3d", PLAIN("NCDHW") ", name=None", py_convolve, 0,
     "Correlate x with a weight of shape [out, in / groups, depth, height, width]; see conv2d.", 3},
    {"conv1d_transpose", TRANSPOSED("groups=1, dilation=1", "NCL"), py_convolve_transposed, 0,
     "The transpose of conv1d, with a weight of shape [in, out / groups, length].", 1},
    {"conv2d_transpose", TRANSPOSED("dilation=1, groups=1", "NCHW"), py_convolve_transposed, 0,
     "The transpose of conv2d, with a weight of shape [in, out / groups, height, width].", 2},
    {"conv3d_transpose", TRANSPOSED("groups=1, dilation=1", "NCDHW"), py_convolve_transposed, 0,
     "The transpose of conv3d, with a weight of shape [in, out / groups, depth, height, width].",
     3},
    {0},
};
