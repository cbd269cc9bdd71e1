#include "kernels/convolution/pixel_loops.h"

#include "kernels/gemm/finishing.h"

enum { PIXELS = 8, MOST_SLIDING_TAPS = 7 };

#define FOR_PIXELS UNROLLED for (int i = 0; i < PIXELS; i++)

// A vector of channels of a few neighbouring outputs.
typedef struct {
    int64_t pixel, count, channel, lanes;
    int64_t column; // of the input, under the first output's first tap
} Group;

ALWAYS_INLINE void start_sums(const PixelRun *run, Group group, Floats sums[]) {
    Floats bias = run->bias ? load_part(run->bias + group.channel, group.lanes) : splat(0);
    FOR_PIXELS sums[i] = bias;
}

ALWAYS_INLINE void store_sums(const PixelRun *run, Group group, Floats sums[]) {
    int64_t channels = run->channels, at = group.pixel * channels + group.channel;
    const float *residual = run->finish.residual;
    if (residual)
        FOR_PIXELS if (i < group.count) sums[i] +=
            load_part(residual + at + i * channels, group.lanes);
    finish_vectors(&run->finish, sums, PIXELS);
    FOR_PIXELS if (i < group.count) store_some(run->out + at + i * channels, sums[i], group.lanes);
}

// Any geometry: a load for each tap of each output.
ALWAYS_INLINE void filter_group(const PixelRun *run, Group group) {
    Floats sums[PIXELS];
    start_sums(run, group, sums);
    const float *weights = run->weights + group.channel;
    for (int64_t row = 0; row < run->row_taps; row++) {
        const float *in = run->in + row * run->row_tap_stride + group.channel;
        for (int64_t tap = 0; tap < run->column_taps; tap++, weights += run->channels) {
            Floats factors = load_part(weights, group.lanes);
            FOR_PIXELS {
                int64_t column = group.column + tap * run->dilation + i * run->stride;
                if ((uint64_t)column >= (uint64_t)run->width) continue;
                sums[i] = mul_add(factors, load_part(in + column * run->pixel_stride, group.lanes),
                                  sums[i]);
            }
        }
    }
    store_sums(run, group, sums);
}

static void filter_any(const PixelRun *shared) {
    const PixelRun run = *shared; // which no store can change
    for (int64_t pixel = 0; pixel < run.pixels; pixel += PIXELS) {
        Group group = {pixel, run.pixels - pixel, 0, LANES, run.first + pixel * run.stride};
        for (; group.channel + LANES <= run.channels; group.channel += LANES)
            filter_group(&run, group);
        group.lanes = run.channels - group.channel;
        if (group.lanes > 0) filter_group(&run, group);
    }
}

// Each input is loaded once, and serves every output that it reaches. `exists` has a bit for each.
ALWAYS_INLINE void slide_group(int taps, int stride, const PixelRun *run, Group group,
                               uint32_t exists) {
    Floats sums[PIXELS], factors[MOST_SLIDING_TAPS];
    start_sums(run, group, sums);
    const float *weights = run->weights + group.channel;
    int64_t line = group.column * run->pixel_stride + group.channel;
    for (int64_t row = 0; row < run->row_taps; row++, line += run->row_tap_stride) {
        UNROLLED for (int tap = 0; tap < taps; tap++, weights += run->channels) factors[tap] =
            load_floats(weights);
        int64_t at = line;
        UNROLLED for (int k = 0; k < (PIXELS - 1) * stride + taps; k++, at += run->pixel_stride) {
            if (!(exists >> k & 1)) continue;
            Floats values = in_register(load_floats(run->in + at));
            FOR_PIXELS {
                int tap = k - i * stride;
                if (tap >= 0 && tap < taps) sums[i] = mul_add(factors[tap], values, sums[i]);
            }
        }
    }
    store_sums(run, group, sums);
}

// A last vector that would be ragged overlaps the one before it instead.
ALWAYS_INLINE void slide_channels(int taps, int stride, const PixelRun *run, Group group,
                                  uint32_t exists) {
    for (int64_t channel = 0; channel < run->channels; channel += LANES) {
        group.channel = smaller(channel, run->channels - LANES);
        slide_group(taps, stride, run, group, exists);
    }
}

static inline uint32_t bits_below(int64_t count) {
    return (1U << larger(smaller(count, 31), 0)) - 1;
}

ALWAYS_INLINE void slide(int taps, int stride, const PixelRun *run) {
    int span = (PIXELS - 1) * stride + taps;
    for (int64_t pixel = 0; pixel < run->pixels; pixel += PIXELS) {
        int64_t column = run->first + pixel * stride, count = run->pixels - pixel;
        if (column >= 0 && column + span <= run->width && count >= PIXELS)
            slide_channels(taps, stride, run, (Group){pixel, PIXELS, 0, LANES, column}, UINT32_MAX);
        else
            slide_channels(taps, stride, run, (Group){pixel, count, 0, LANES, column},
                           bits_below(run->width - column) & ~bits_below(-column));
    }
}

#define EACH_SLIDE(X) X(3, 1) X(3, 2) X(5, 1) X(5, 2) X(7, 1)
#define DEFINE_SLIDE(taps, stride)                                                                 \
    static void slide_##taps##_##stride(const PixelRun *shared) {                                  \
        const PixelRun run = *shared;                                                              \
        slide(taps, stride, &run);                                                                 \
    }
#define LIST_SLIDE(taps, stride) [taps][stride] = slide_##taps##_##stride,
EACH_SLIDE(DEFINE_SLIDE)

static void filter(const PixelRun *run) {
    static void (*const slides[MOST_SLIDING_TAPS + 1][3])(const PixelRun *) = {
        EACH_SLIDE(LIST_SLIDE)};
    bool can_slide = run->channels >= LANES && run->dilation == 1 && run->stride <= 2 &&
                     run->column_taps <= MOST_SLIDING_TAPS && slides[run->column_taps][run->stride];
    (can_slide ? slides[run->column_taps][run->stride] : filter_any)(run);
}

const PixelLoops THIS_SET(pixel_loops) = {filter};
