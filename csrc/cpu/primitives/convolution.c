#include "cpu/convolution/convolution.h"

#include "cpu/primitives/routines.h"

typedef enum { POINTWISE, PATCHES, PLANES, PIXELS, DIRECT } Algorithm;

typedef struct {
    Algorithm algorithm;
    union {
        Shares shares;
        PlanesPlan planes;
        DirectPlan direct;
    };
    bool tries_winograd; // first
    WinogradPlan winograd;
} ConvolutionPlan;

// All that does not depend on the input.
static Convolution filters_of(const ConvolutionOptions *options, const View *weight) {
    const Sweep *sweeps = options->sweeps;
    return (Convolution){
        .weight = weight,
        .depth = sweeps[0],
        .rows = sweeps[1],
        .columns = sweeps[2],
        .groups = options->groups,
        .channels = weight->shape.sizes[1],
        .filters = weight->shape.sizes[0] / options->groups,
        .taps = sweeps[0].taps * sweeps[1].taps * sweeps[2].taps,
    };
}

static Convolution convolution_of(const Job *job, const View *result) {
    Convolution conv = filters_of(job->options, &job->inputs[CONV_WEIGHT]);
    conv.x = &job->inputs[CONV_X];
    conv.result = result;
    conv.images = result->shape.sizes[IMAGE_AXIS];
    conv.positions = conv.depth.outputs * conv.rows.outputs * conv.columns.outputs;
    if (job->is_weight_packed) conv.packed = (const float *)view_data(conv.weight);
    return conv;
}

static Algorithm choose_algorithm(const Convolution *conv) {
    if (conv->packed) return is_depthwise(conv) ? PIXELS : PATCHES;
    if (conv->x->dtype == DTYPE_FLOAT64) return DIRECT;
    if (suits_pixels(conv)) return PIXELS;
    if (suits_planes(conv)) return PLANES;
    return suits_pointwise(conv) ? POINTWISE : DIRECT;
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Convolution conv = convolution_of(job, results);
    ConvolutionPlan plan = {choose_algorithm(&conv), .tries_winograd = suits_winograd(&conv)};
    switch (plan.algorithm) {
    case POINTWISE: plan.shares = plan_pointwise(&conv, prepared); break;
    case PATCHES: plan.shares = plan_patches(&conv, prepared); break;
    case PLANES: plan_planes(&conv, &plan.planes, prepared); break;
    case PIXELS: plan_pixels(&conv, prepared); break;
    case DIRECT: plan_direct(&conv, &plan.direct, prepared); break;
    }
    if (plan.tries_winograd) {
        int64_t for_the_other = prepared->workspace_bytes;
        prepared->workspace_bytes = 0;
        plan_winograd(&conv, &plan.winograd, prepared);
        prepared->workspace_bytes = larger(prepared->workspace_bytes, for_the_other);
    }
    KEEP_PLAN(prepared, plan);
    return OK;
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *memory) {
    KEPT_PLAN(ConvolutionPlan, plan, prepared);
    const ConvolutionOptions *options = job->options;
    Workspace workspace = workspace_in(memory);
    Convolution conv = convolution_of(job, results);
    conv.bias = data_if_given(&job->inputs[CONV_BIAS]);
    conv.epilogue = bind_epilogue(&options->epilogue, &job->inputs[CONV_RESIDUAL], results);
    if (plan.tries_winograd && run_winograd(&conv, &plan.winograd, workspace)) return OK;
    switch (plan.algorithm) {
    case POINTWISE: run_pointwise(&conv, &plan.shares, workspace); break;
    case PATCHES: run_patches(&conv, &plan.shares, workspace); break;
    case PLANES: run_planes(&conv, &plan.planes, workspace); break;
    case PIXELS: run_pixels(&conv, workspace); break;
    case DIRECT: run_direct(&conv, &plan.direct, workspace); break;
    }
    return OK;
}

// Groups of a few filters would leave most of a vector empty.
static Status pack(const void *options, const View *weight, View *packed) {
    Convolution conv = filters_of(options, weight);
    if (is_depthwise(&conv)) return pack_depthwise(&conv, packed);
    return conv.groups == 1 || conv.filters >= 8 ? pack_filters(&conv, packed) : OK;
}

const Routine convolution_routine = {&convolution_primitive, prepare, execute, pack};
