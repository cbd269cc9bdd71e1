// The method evaluates polynomials at 0, infinity, ±NEAR and ±FAR. With these two close to each
// other's reciprocals, its error is a fraction of what the usual ±1 and ±2 give.
#include "kernels/convolution/winograd_loops.h"

#include "kernels/vector.h"

#define NEAR 0.625
#define FAR 1.5
#define NEAR2 (NEAR * NEAR)
#define FAR2 (FAR * FAR)

// The divisors of Lagrange's interpolation. The outputs' transform applies them, at no cost.
#define BY_ZERO (1 / (NEAR2 * FAR2))
#define BY_NEAR (1 / (2 * NEAR2 * (NEAR2 - FAR2)))
#define BY_FAR (1 / (2 * FAR2 * (FAR2 - NEAR2)))

ALWAYS_INLINE Floats plus_times(Floats sum, double factor, Floats term) {
    return mul_add(splat((float)factor), term, sum);
}

ALWAYS_INLINE void transform_six_inputs(const Floats d[6], Floats parts[6]) {
    Floats even_near = plus_times(d[4], -FAR2, d[2]), odd_near = plus_times(d[3], -FAR2, d[1]);
    Floats even_far = plus_times(d[4], -NEAR2, d[2]), odd_far = plus_times(d[3], -NEAR2, d[1]);
    parts[0] = plus_times(plus_times(d[4], -(NEAR2 + FAR2), d[2]), NEAR2 * FAR2, d[0]);
    parts[1] = plus_times(even_near, NEAR, odd_near);
    parts[2] = plus_times(even_near, -NEAR, odd_near);
    parts[3] = plus_times(even_far, FAR, odd_far);
    parts[4] = plus_times(even_far, -FAR, odd_far);
    parts[5] = plus_times(plus_times(d[5], -(NEAR2 + FAR2), d[3]), NEAR2 * FAR2, d[1]);
}

ALWAYS_INLINE void transform_three_taps(Floats g0, Floats g1, Floats g2, Floats parts[6]) {
    Floats even_near = plus_times(g0, NEAR2, g2), even_far = plus_times(g0, FAR2, g2);
    parts[0] = g0;
    parts[1] = plus_times(even_near, NEAR, g1);
    parts[2] = plus_times(even_near, -NEAR, g1);
    parts[3] = plus_times(even_far, FAR, g1);
    parts[4] = plus_times(even_far, -FAR, g1);
    parts[5] = g2;
}

ALWAYS_INLINE void transform_six_products(const Floats m[6], Floats y[4]) {
    Floats even_near = m[1] + m[2], odd_near = m[1] - m[2];
    Floats even_far = m[3] + m[4], odd_far = m[3] - m[4];
    y[0] = plus_times(plus_times(m[0] * (float)BY_ZERO, BY_NEAR, even_near), BY_FAR, even_far);
    y[1] = plus_times(odd_near * (float)(BY_NEAR * NEAR), BY_FAR * FAR, odd_far);
    y[2] = plus_times(even_near * (float)(BY_NEAR * NEAR2), BY_FAR * FAR2, even_far);
    y[3] = plus_times(plus_times(m[5], BY_NEAR * NEAR2 * NEAR, odd_near), BY_FAR * FAR2 * FAR,
                      odd_far);
}

ALWAYS_INLINE float *store_six(float *to, int64_t stride, const Floats parts[6]) {
    UNROLLED for (int i = 0; i < 6; i++, to += stride) store_floats(to, parts[i]);
    return to;
}

ALWAYS_INLINE float *tile_corner(Picture picture, int64_t tile) {
    int64_t phase = picture.gap > 1 ? tile % picture.gap : 0;
    return picture.first + ((tile - phase) * WINOGRAD_TILE + phase) * picture.pixel_stride;
}

ALWAYS_INLINE void transform_tile(float *to, int64_t part_stride, const float *corner,
                                  Picture picture) {
    Floats columns[6][6], line[6], parts[6];
    UNROLLED for (int x = 0; x < 6; x++, corner += picture.gap * picture.pixel_stride) {
        UNROLLED for (int y = 0; y < 6; y++) line[y] = load_floats(corner + y * picture.row_stride);
        transform_six_inputs(line, columns[x]);
    }
    UNROLLED for (int y = 0; y < 6; y++) {
        UNROLLED for (int x = 0; x < 6; x++) line[x] = columns[x][y];
        transform_six_inputs(line, parts);
        to = store_six(to, part_stride, parts);
    }
}

ALWAYS_INLINE void prefetch_tile(const float *corner, Picture picture) {
    UNROLLED for (int y = 0; y < WINOGRAD_SPAN; y++)
        UNROLLED for (int x = 0; x < WINOGRAD_TILE; x++)
            __builtin_prefetch(corner + y * picture.row_stride + x * picture.pixel_stride, 0, 2);
}

static void transform_inputs(Transformed tiles, Picture picture, int64_t channels) {
    enum { PIXELS_AHEAD = 2 * WINOGRAD_TILE + 2 };
    for (int64_t tile = 0; tile < tiles.count; tile++) {
        for (int64_t channel = 0; channel < channels; channel += LANES) {
            const float *corner = tile_corner(picture, tile) + channel;
            if (channels > LANES && channel * sizeof(float) % CACHE_LINE == 0)
                prefetch_tile(corner + PIXELS_AHEAD * picture.pixel_stride, picture);
            transform_tile(tiles.first + tile * tiles.stride + channel, tiles.part_stride, corner,
                           picture);
        }
    }
}

static void transform_weights(Transformed channels, Taps taps) {
    for (int64_t channel = 0; channel < channels.count; channel++) {
        Floats g[WINOGRAD_TAPS], columns[3][6], parts[6];
        UNROLLED for (int i = 0; i < WINOGRAD_TAPS; i++) g[i] =
            load_floats(taps.first + channel * taps.channel_stride + i * taps.tap_stride);
        UNROLLED for (int x = 0; x < 3; x++)
            transform_three_taps(g[x], g[3 + x], g[6 + x], columns[x]);
        float *to = channels.first + channel * channels.stride;
        UNROLLED for (int y = 0; y < 6; y++) {
            transform_three_taps(columns[0][y], columns[1][y], columns[2][y], parts);
            to = store_six(to, channels.part_stride, parts);
        }
    }
}

// Gives zeros if all the outputs are finite.
ALWAYS_INLINE Floats restore_tile(const float *from, int64_t part_stride, float *corner,
                                  Picture picture, Floats biases) {
    Floats rows[6][4], line[6], outputs[4], zero_if_finite = splat(0);
    UNROLLED for (int y = 0; y < 6; y++) {
        UNROLLED for (int x = 0; x < 6; x++, from += part_stride) line[x] = load_floats(from);
        transform_six_products(line, rows[y]);
    }
    UNROLLED for (int x = 0; x < 4; x++, corner += picture.gap * picture.pixel_stride) {
        UNROLLED for (int y = 0; y < 6; y++) line[y] = rows[y][x];
        transform_six_products(line, outputs);
        UNROLLED for (int y = 0; y < 4; y++)
            store_floats(corner + y * picture.row_stride, outputs[y] + biases);
        Floats total = (outputs[0] + outputs[1]) + (outputs[2] + outputs[3]);
        zero_if_finite = plus_times(zero_if_finite, 0, total);
    }
    return zero_if_finite;
}

static bool transform_outputs(Transformed tiles, Picture picture, const float *bias,
                              int64_t filters) {
    Floats zero_if_finite = splat(0);
    for (int64_t tile = 0; tile < tiles.count; tile++)
        for (int64_t filter = 0; filter < filters; filter += LANES)
            zero_if_finite += restore_tile(tiles.first + tile * tiles.stride + filter,
                                           tiles.part_stride, tile_corner(picture, tile) + filter,
                                           picture, load_floats(bias + filter));
    bool is_finite = true;
    for (int lane = 0; lane < LANES; lane++) is_finite &= zero_if_finite[lane] == 0;
    return is_finite;
}

const WinogradLoops THIS_SET(winograd_loops) = {transform_inputs, transform_weights,
                                                transform_outputs};
