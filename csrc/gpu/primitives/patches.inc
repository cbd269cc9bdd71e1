// Where the patch of each output of a convolution lies. In the taps, strides and so on, `image` is
// not used.
#pragma once

typedef struct {
    Voxel sizes, strides;          // of the input
    Voxel outputs, result_strides; // of the result
    Voxel taps, weight_strides;    // of one filter
    Voxel first, step, dilation;
    Index by_channel; // whether a filter's terms run through the channels before the taps
} Patches;

#ifdef KERNEL
// The first tap of a patch, which may lie in the padding.
typedef struct {
    Index offset, z, y, x;
} Corner;

// One term of every patch, from its corner.
typedef struct {
    Index offset, z, y, x, weight;
} Tap;

BODY Corner corner_of(Patches patches, Voxel at) {
    at.z = patches.first.z + at.z * patches.step.z;
    at.y = patches.first.y + at.y * patches.step.y;
    at.x = patches.first.x + at.x * patches.step.x;
    Corner corner = {offset_of(at, patches.strides), at.z, at.y, at.x};
    return corner;
}

BODY Tap tap_of(Patches patches, Index term) {
    Voxel at = voxel_at(term, patches.taps, patches.by_channel);
    Index weight = offset_of(at, patches.weight_strides);
    at.z *= patches.dilation.z, at.y *= patches.dilation.y, at.x *= patches.dilation.x;
    Tap tap = {offset_of(at, patches.strides), at.z, at.y, at.x, weight};
    return tap;
}

BODY Real patch_value(GLOBAL const Real *in, Voxel sizes, Corner corner, Tap tap) {
    bool is_inside = is_within(corner.z + tap.z, sizes.z) & is_within(corner.y + tap.y, sizes.y) &
                     is_within(corner.x + tap.x, sizes.x);
    return is_inside ? in[corner.offset + tap.offset] : 0;
}
#endif
