// A convolution whose groups are too small to fill a tile, as depthwise ones are. A thread takes
// one output, and neighbouring threads share their inputs through the cache.
#include "gpu/primitives/patches.inc"

typedef struct {
    Patches patches;
    Index count, channels_last, group_filters, filter_size, has_bias;
    Constants constants;
} DepthwiseNumbers;

#ifdef KERNEL
typedef DepthwiseNumbers Numbers;
DECLARE_CALL;

#define FOR_TAPS(axis)                                                                             \
    for (Index axis = 0; axis < p.taps.axis; axis++)                                               \
        if (is_within(corner.axis + axis * p.dilation.axis, p.sizes.axis))

KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, GLOBAL char *memory2,
                GLOBAL char *memory3, GLOBAL char *memory4, Call call) {
    const Numbers n = call.numbers;
    const Patches p = n.patches;
    Index output = WORK_ITEM;
    if (output >= n.count) return;
    Voxel at = voxel_at(output, p.outputs, n.channels_last);
    Index filter = at.channel, offset = offset_of(at, p.result_strides);
    at.channel = (n.group_filters == 1 ? filter : filter / n.group_filters) * p.taps.channel;
    Corner corner = corner_of(p, at);
    GLOBAL const A *weights = TENSOR(A, 1) + filter * n.filter_size;

    Real sum = 0;
    for (Index channel = 0; channel < p.taps.channel; channel++) {
        FOR_TAPS (z)
            FOR_TAPS (y)
                FOR_TAPS (x) {
                    Voxel tap = {0, channel, z, y, x};
                    Voxel reach = {0, channel, z * p.dilation.z, y * p.dilation.y,
                                   x * p.dilation.x};
                    sum = REAL(mul_add)(
                        load_A(weights[offset_of(tap, p.weight_strides)]),
                        TENSOR(Real, 2)[corner.offset + offset_of(reach, p.strides)], sum);
                }
    }
    if (n.has_bias) sum += TENSOR(Real, 3)[filter];
    TENSOR(Real, 0)[offset] = FINISH(sum, TENSOR(Real, 4)[offset], n.constants);
}
#endif
