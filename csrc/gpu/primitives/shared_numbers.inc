// Parts of several kernels' Numbers, for both the host and the device.

enum { MOST_TENSORS = 10, WALK_AXES = 8, STEP_CONSTANTS = 3, EPILOGUE_CONSTANTS = 12 };

// Some axes of a tensor, innermost first. The last that is used has a size of 0.
typedef struct {
    Index sizes[WALK_AXES], strides[WALK_AXES];
} Walk;

typedef struct {
    Index bits[EPILOGUE_CONSTANTS];
} Constants;

// Where a tensor of images lies, or the sizes of one.
typedef struct {
    Index image, channel, z, y, x;
} Voxel;
