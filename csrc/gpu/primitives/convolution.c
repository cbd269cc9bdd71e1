#include "core/primitives/convolution.h"

#include "core/copy.h"
#include "core/rearrange.h"
#include "gpu/primitives/routines.h"
#include "gpu/primitives/tiling.h"

#define IS_CONVOLUTION 1
#include "gpu/primitives/depthwise_kernel.inc"
#include "gpu/primitives/gemm_kernel.inc"

extern const char depthwise_kernel_text[];

// A group with fewer filters than the first gets no tile, unless its sums are long.
enum { FEWEST_TILED_FILTERS = 8, MOST_UNTILED_TERMS = 1024 };

static Products products_of(const Job *job, const View *result) {
    int64_t groups = ((const ConvolutionOptions *)job->options)->groups;
    int64_t filters = result->shape.sizes[1];
    return (Products){groups, filters / groups, view_count(result) / filters,
                      view_count(&job->inputs[CONV_WEIGHT]) / filters};
}

static bool is_tiled(Products products) {
    return products.rows >= FEWEST_TILED_FILTERS || products.depth > MOST_UNTILED_TERMS;
}

static Patches patches_of(const Job *job, const View *result) {
    const Sweep *sweeps = ((const ConvolutionOptions *)job->options)->sweeps;
    const View *x = &job->inputs[CONV_X];
    View weight = job->inputs[CONV_WEIGHT];
    if (job->is_weight_packed) (void)outline_images(&weight, weight.dtype, &weight.shape, true);
    return (Patches){
        .sizes = image_sizes(x),
        .strides = image_strides(x),
        .outputs = image_sizes(result),
        .result_strides = image_strides(result),
        .taps = image_sizes(&weight),
        .weight_strides = image_strides(&weight),
        .first = {0, 0, sweeps[0].first, sweeps[1].first, sweeps[2].first},
        .step = {0, 0, sweeps[0].stride, sweeps[1].stride, sweeps[2].stride},
        .dilation = {0, 0, sweeps[0].dilation, sweeps[1].dilation, sweeps[2].dilation},
        .by_channel = job->is_weight_packed || (x->strides[1] == 1 && weight.shape.sizes[1] > 1),
    };
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    const ConvolutionOptions *options = job->options;
    Products products = products_of(job, results);
    Definitions definitions = is_tiled(products) ? tiled_definitions(job, results, products)
                                                 : definitions_for(job, results, results->dtype, 0);
    define(&definitions, "#define IS_CONVOLUTION 1\n");
    define_storage(&definitions, "A", job->inputs[CONV_WEIGHT].dtype);
    define_storage(&definitions, "B", results->dtype);
    define_epilogue(&definitions, &options->epilogue);
    for (int axis = 0; axis < SPATIAL_AXES; axis++) {
        const Sweep *sweep = &options->sweeps[axis];
        int64_t stride = larger(magnitude(job->inputs[CONV_X].strides[2 + axis]), 1);
        int64_t reach = magnitude(sweep->first) + (sweep->outputs - 1) * sweep->stride +
                        (sweep->taps - 1) * sweep->dilation;
        allow_for(&definitions, smaller(reach, INT32_MAX) * smaller(stride, INT32_MAX));
    }
    return is_tiled(products) ? prepare_tiles(&definitions, products, prepared)
                              : prepare_kernel(&definitions, depthwise_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    const ConvolutionOptions *options = job->options;
    const View *x = &job->inputs[CONV_X], *weight = &job->inputs[CONV_WEIGHT];
    const View *bias = &job->inputs[CONV_BIAS], *residual = &job->inputs[CONV_RESIDUAL];
    Products products = products_of(job, results);
    Patches patches = patches_of(job, results);
    if (!is_tiled(products)) {
        DepthwiseNumbers numbers = {
            .patches = patches,
            .count = view_count(results),
            .channels_last = options->channels_last,
            .group_filters = products.rows,
            .filter_size = products.depth,
            .has_bias = is_given(bias),
            .constants = epilogue_constants(&options->epilogue),
        };
        const View *tensors[] = {results, weight, x, bias, residual};
        return launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.count);
    }

    Numbers numbers = {
        .tiling = {.a = {products.depth, 1},
                   .b = {patches.by_channel},
                   .result = {results->strides[1]},
                   .bias = {1},
                   .has_bias = is_given(bias),
                   .constants = epilogue_constants(&options->epilogue)},
        .patches = patches,
    };
    const View *tensors[] = {results, weight, x, bias, residual, workspace};
    return launch_tiles(prepared, OPERANDS(tensors, numbers), products, &numbers.tiling);
}

// Each filter gets its channels last, as the images that it meets have theirs.
static Status pack(const void *options, const View *weight, View *packed) {
    if (weight->shape.sizes[1] == 1 ||
        weight->shape.sizes[1] * weight->shape.sizes[0] == view_count(weight))
        return OK;
    View turned = *weight;
    view_move_axis(&turned, 1, turned.shape.rank - 1);
    TRY(view_copy(packed, &turned, view_device(weight), weight->dtype));
    return outline_result(packed, weight->dtype, &weight->shape);
}

const Routine gpu_convolution_routine = {&convolution_primitive, prepare, execute, pack};
