#include "kernels/convolution/depthwise_loops.h"

#include "kernels/vector.h"

enum { MOST_ROWS = 2 * DEPTHWISE_ROWS };

// A vector of columns of `rows` outputs. Each input row is loaded once per column of taps, and
// serves every output that it reaches.
ALWAYS_INLINE void filter_tile(int taps, int stride, int rows, const PlaneFilter *filter,
                               float *out, const float *in, const float *weights, float bias,
                               int64_t rows_left, int64_t lanes) {
    Floats sums[MOST_ROWS];
    UNROLLED for (int row = 0; row < rows; row++) sums[row] = splat(bias);
    for (int64_t column = 0; column < filter->column_taps; column++) {
        Floats factors[MOST_DEPTHWISE_TAPS];
        UNROLLED for (int tap = 0; tap < taps; tap++) factors[tap] =
            splat(weights[tap * filter->column_taps + column]);
        const float *from = in + filter->tap_offsets[column];
        UNROLLED for (int i = 0; i < (rows - 1) * stride + taps; i++, from += filter->in_stride) {
            Floats values = in_register(load_floats(from));
            UNROLLED for (int row = 0; row < rows; row++) {
                int tap = i - row * stride;
                if (tap >= 0 && tap < taps) sums[row] = mul_add(factors[tap], values, sums[row]);
            }
        }
    }
    UNROLLED for (int row = 0; row < rows; row++, out += filter->out_stride) if (row < rows_left)
        store_some(out, sums[row], lanes);
}

ALWAYS_INLINE void filter_plane(int taps, int stride, PlaneFilter filter, float *out,
                                const float *in, const float *weights, float bias) {
    for (int64_t top = 0; top < filter.rows; top += MOST_ROWS) {
        int64_t rows_left = filter.rows - top;
        for (int64_t left = 0; left < filter.columns; left += LANES) {
            float *to = out + top * filter.out_stride + left;
            const float *from = in + top * stride * filter.in_stride + left;
            int64_t lanes = smaller(LANES, filter.columns - left);
            if (rows_left > DEPTHWISE_ROWS)
                filter_tile(taps, stride, MOST_ROWS, &filter, to, from, weights, bias, rows_left,
                            lanes);
            else
                filter_tile(taps, stride, DEPTHWISE_ROWS, &filter, to, from, weights, bias,
                            rows_left, lanes);
        }
    }
}

#define EACH_PLANE_LOOP(X) X(3, 1) X(3, 2) X(5, 1) X(5, 2) X(7, 1)
#define DEFINE_PLANE_LOOP(taps, stride)                                                            \
    static void plane_##taps##_##stride(const PlaneFilter *filter, float *out, const float *in,    \
                                        const float *weights, float bias) {                        \
        filter_plane(taps, stride, *filter, out, in, weights, bias);                               \
    }
#define LIST_PLANE_LOOP(taps, stride) [taps][stride] = plane_##taps##_##stride,
EACH_PLANE_LOOP(DEFINE_PLANE_LOOP)

const DepthwiseLoops THIS_SET(depthwise_loops) = {{EACH_PLANE_LOOP(LIST_PLANE_LOOP)}};
