// Interpolation from TAPS inputs along each axis: 1 is the nearest, 2 linear and 4 cubic. A thread
// takes one output.
typedef struct {
    Index size, step, step_remainder; // the remainder is what rounding the step to float32 lost
} Scale;

typedef struct {
    Voxel sizes, strides; // of the result, and of the input
    Scale z, y, x;
    Index outputs, axes, channels_last, centred;
} Numbers;

#ifdef KERNEL
DECLARE_CALL;

// In float32, because its rounding decides which neighbour Paddle takes.
BODY Index nearest(Scale scale, Index output) {
    Float32 position = (Float32)output * (Float32)real_from(scale.step);
    return position < (Float32)scale.size ? least((Index)position, scale.size - 1) : scale.size - 1;
}

// Keys's cubic convolution kernel for a = -0.75, or a tent.
BODY Real weight_at(Real distance) {
    if (TAPS == 2) return 1 - distance;
    if (distance > 1) return -0.75f * (distance - 1) * (distance - 2) * (distance - 2);
    return (distance - 1) * ((1.25f * distance - 1) * distance - 1);
}

typedef struct {
    Index offsets[TAPS];
    Real weights[TAPS];
} Taps;

// In float32, a position far along an axis has few bits left for its fraction, so that is mended.
BODY Taps taps_at(Scale scale, Index output, bool centred, Index stride) {
    Real shift = centred ? 0.5f : 0, from = (Real)output + shift, step = real_from(scale.step);
    Real rough = from * step, whole = REAL(floor)(rough);
    Real fraction = rough - whole - shift;
    if (sizeof(Real) == sizeof(Float32))
        fraction += REAL(mul_add)(from, step, -rough) + from * real_from(scale.step_remainder);
    Real carry = REAL(floor)(fraction);
    Index before = (Index)whole + (Index)carry;
    Taps taps;
    FOR_UNROLLED (tap, TAPS) {
        int away = tap + 1 - TAPS / 2;
        taps.offsets[tap] = clamped(before + away, scale.size - 1) * stride;
        taps.weights[tap] = weight_at(REAL(abs)((Real)away - (fraction - carry)));
    }
    return taps;
}

// Taps beyond an edge give their weights to the edge, whose value is then read once.
#define BLEND(total, taps, tap, value)                                                             \
    Real total = -(Real)0, total##_weight = 0;                                                     \
    FOR_UNROLLED (tap, TAPS) {                                                                     \
        total##_weight += taps.weights[tap];                                                       \
        if (tap == TAPS - 1 || taps.offsets[(tap + 1) % TAPS] != taps.offsets[tap])                \
            total += total##_weight * (value), total##_weight = 0;                                 \
    }

BODY Real blend_row(GLOBAL const Real *in, Taps x) {
    BLEND(total, x, tap, in[x.offsets[tap]])
    return total;
}

BODY Real blend_plane(GLOBAL const Real *in, Taps y, Taps x) {
    BLEND(total, y, tap, blend_row(in + y.offsets[tap], x))
    return total;
}

BODY Real blend_volume(GLOBAL const Real *in, Taps z, Taps y, Taps x) {
    BLEND(total, z, tap, blend_plane(in + z.offsets[tap], y, x))
    return total;
}

KERNEL void run(GLOBAL char *memory0, GLOBAL char *memory1, Call call) {
    const Numbers n = call.numbers;
    Index output = WORK_ITEM;
    if (output >= n.outputs) return;
    Voxel at = voxel_at(output, n.sizes, n.channels_last);
    GLOBAL Real *out = TENSOR(Real, 0) + output;
#if TAPS == 1
    at.z = nearest(n.z, at.z), at.y = nearest(n.y, at.y), at.x = nearest(n.x, at.x);
    *out = TENSOR(Real, 1)[offset_of(at, n.strides)];
#else
    GLOBAL const Real *in =
        TENSOR(Real, 1) + at.image * n.strides.image + at.channel * n.strides.channel;
    Taps x = taps_at(n.x, at.x, n.centred, n.strides.x);
    Taps y = taps_at(n.y, at.y, n.centred, n.strides.y);
    if (TAPS == 2 && n.axes == 3)
        *out = blend_volume(in, taps_at(n.z, at.z, n.centred, n.strides.z), y, x);
    else
        *out = n.axes == 2 ? blend_plane(in, y, x) : blend_row(in, x);
#endif
}
#endif
