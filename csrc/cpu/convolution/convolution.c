#include "cpu/convolution/convolution.h"

int64_t position_stride(const View *images) {
    int64_t stride = 0, span = 1;
    for (int axis = COLUMN_AXIS; axis >= DEPTH_AXIS; span *= images->shape.sizes[axis--]) {
        if (images->shape.sizes[axis] == 1) continue;
        if (span == 1) stride = images->strides[axis];
        if (images->strides[axis] != stride * span) return 0;
    }
    return span == 1 ? 1 : stride;
}

Samples sample_axis(const View *x, int axis, int64_t first, int64_t step, int64_t count,
                    int64_t *offset) {
    int64_t before = larger(-first, 0), within = larger(x->shape.sizes[axis] - first, 0);
    if (step > 1) {
        before = divide_up(before, step);
        within = divide_up(within, step);
    }
    int64_t begin = smaller(before, count), end = smaller(within, count);
    if (begin >= end) return (Samples){count};
    *offset += (first + begin * step) * x->strides[axis];
    return (Samples){count, begin, end, step * x->strides[axis]};
}

int64_t fewest_phases(const Sweep *sweep) {
    int64_t phases = 1;
    while (phases < sweep->taps && phases * sweep->dilation % sweep->stride != 0) phases++;
    return phases;
}
