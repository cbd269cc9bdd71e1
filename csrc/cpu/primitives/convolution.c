#include "cpu/convolution/convolution.h"

#include "cpu/primitives/routines.h"

typedef enum { POINTWISE, PLANES, PIXELS, WINOGRAD, DIRECT } Algorithm;

typedef struct {
    Algorithm algorithm;
    union {
        Shares pointwise;
        PlanesPlan planes;
        struct {
            WinogradPlan winograd;
            DirectPlan direct; // also for when Winograd gives up
        };
    };
} ConvolutionPlan;

static Convolution convolution_of(const Job *job, const View *result) {
    const ConvolutionOptions *options = job->options;
    const Sweep *sweeps = options->sweeps;
    const View *weight = &job->inputs[CONV_WEIGHT];
    return (Convolution){
        .x = &job->inputs[CONV_X],
        .weight = weight,
        .result = result,
        .depth = sweeps[0],
        .rows = sweeps[1],
        .columns = sweeps[2],
        .images = result->shape.sizes[IMAGE_AXIS],
        .groups = options->groups,
        .channels = weight->shape.sizes[1],
        .filters = weight->shape.sizes[0] / options->groups,
        .taps = sweeps[0].taps * sweeps[1].taps * sweeps[2].taps,
        .positions = sweeps[0].outputs * sweeps[1].outputs * sweeps[2].outputs,
        .is_weight_constant = is_constant(job, CONV_WEIGHT),
    };
}

static Algorithm choose_algorithm(const Convolution *conv) {
    if (conv->x->dtype == DTYPE_FLOAT64) return DIRECT;
    if (suits_pixels(conv)) return PIXELS;
    if (suits_planes(conv)) return PLANES;
    if (suits_pointwise(conv)) return POINTWISE;
    return suits_winograd(conv) ? WINOGRAD : DIRECT;
}

static Status plan_winograd_or_direct(const Convolution *conv, ConvolutionPlan *plan,
                                      Prepared *prepared) {
    plan_direct(conv, &plan->direct, prepared);
    int64_t for_direct = prepared->workspace_bytes;
    prepared->workspace_bytes = 0;
    TRY(plan_winograd(conv, &plan->winograd, prepared));
    prepared->workspace_bytes = larger(prepared->workspace_bytes, for_direct);
    return OK;
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    Convolution conv = convolution_of(job, results);
    ConvolutionPlan plan = {choose_algorithm(&conv)};
    switch (plan.algorithm) {
    case POINTWISE: TRY(plan_pointwise(&conv, &plan.pointwise, prepared)); break;
    case PLANES: plan_planes(&conv, &plan.planes, prepared); break;
    case PIXELS: TRY(plan_pixels(&conv, prepared)); break;
    case WINOGRAD: TRY(plan_winograd_or_direct(&conv, &plan, prepared)); break;
    case DIRECT: plan_direct(&conv, &plan.direct, prepared); break;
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
    conv.packed = data_if_given(&prepared->packed);
    conv.epilogue = bind_epilogue(&options->epilogue, &job->inputs[CONV_RESIDUAL], results);
    switch (plan.algorithm) {
    case POINTWISE: run_pointwise(&conv, &plan.pointwise, workspace); break;
    case PLANES: run_planes(&conv, &plan.planes, workspace); break;
    case PIXELS: run_pixels(&conv, workspace); break;
    case WINOGRAD:
        if (!run_winograd(&conv, &plan.winograd, workspace))
            run_direct(&conv, &plan.direct, workspace);
        break;
    case DIRECT: run_direct(&conv, &plan.direct, workspace); break;
    }
    return OK;
}

const Routine convolution_routine = {&convolution_primitive, prepare, execute};
