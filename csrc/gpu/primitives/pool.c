#include "core/primitives/windows.h"
#include "gpu/primitives/kernel.h"
#include "gpu/primitives/routines.h"

#include "gpu/primitives/pool_kernel.inc"

extern const char pool_kernel_text[];

// A window of up to this many elements is one thread's work.
enum { SMALL_WINDOW = 32 };

static Slide slide_from_end(const Job *job, int distance) {
    const Shape *shape = &job->inputs->shape;
    int axis = shape->rank - 2 - distance;
    if (axis < 0) return (Slide){1, 1, 1, 1};
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `describe` has checked the rank
    PoolAxis along = ((const PoolOptions *)job->options)->axes[axis];
    return (Slide){shape->sizes[2 + axis], along.count, along.taps, along.stride, along.before};
}

static int64_t longest_window(Slide slide) {
    return slide.taps ? smaller(slide.taps, slide.size) : divide_up(slide.size, slide.count);
}

static Status prepare(const Job *job, const View results[], Prepared *prepared) {
    if (view_count(results) == 0) return OK;
    Definitions definitions = definitions_for(job, results, results->dtype, TEAM_THREADS);
    for (int distance = 1; distance <= SPATIAL_AXES; distance++) {
        Slide slide = slide_from_end(job, distance);
        allow_for(&definitions, slide.count * (slide.taps ? slide.stride : slide.size));
        allow_for(&definitions, slide.taps + slide.before);
    }
    return prepare_kernel(&definitions, pool_kernel_text, prepared);
}

static Status execute(const Job *job, const Prepared *prepared, const View results[],
                      const View *workspace) {
    if (view_count(results) == 0) return OK;
    const PoolOptions *options = job->options;
    Numbers numbers = {
        .sizes = image_sizes(results),
        .strides = image_strides(job->inputs),
        .z = slide_from_end(job, 3),
        .y = slide_from_end(job, 2),
        .x = slide_from_end(job, 1),
        .outputs = view_count(results),
        .channels_last = lies_channels_last(job->inputs),
        .is_maximum = options->statistic == POOL_MAXIMUM,
        .has_positions = options->with_positions,
        .counts_padding = options->statistic == POOL_PADDED_MEAN,
        .factor = real_bits(results->dtype, options->factor),
    };
    int64_t area = longest_window(numbers.y) * longest_window(numbers.x);
    numbers.team = area <= SMALL_WINDOW ? 1 : team_for(area);
    const View *tensors[] = {results, job->inputs, &results[options->with_positions]};
    return launch_kernel(prepared, OPERANDS(tensors, numbers), numbers.outputs * numbers.team);
}

const Routine gpu_pool_routine = {&pool_primitive, prepare, execute};
