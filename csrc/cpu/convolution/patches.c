// With the channels last and the filters packed, all the pixels of a batch are the rows of one
// product. A row is the patch of input that its pixel reads, and a few are gathered at a time.
#include "cpu/convolution/convolution.h"

#include "kernels/gemm/pack_loops.h"

static int64_t patch_size(const Convolution *conv) { return conv->taps * conv->channels; }

static int64_t group_floats(const Convolution *conv) {
    return packed_floats(patch_size(conv), conv->filters);
}

// A filter has its taps last, so each run of its weights is turned, and its rows then dealt out.
static void pack_panel(const Convolution *conv, Matrix weights, int64_t filters, int64_t width,
                       float *to) {
    enum { RUN = 64, WIDEST = 64 };
    float turned[RUN * WIDEST];
    size_t row_bytes = (size_t)round_up(filters, KERNELS(tile_loops)->lanes) * sizeof(float);
    for (int64_t k = 0; k < patch_size(conv); k += RUN) {
        int64_t rows = smaller(RUN, patch_size(conv) - k);
        KERNELS(pack_loops)->pack(rows, filters, turned, width, matrix_from(weights, k, 0));
        for (int64_t i = 0; i < rows; i++) {
            int64_t channel = (k + i) / conv->taps, tap = (k + i) % conv->taps;
            memcpy(to + (tap * conv->channels + channel) * width, turned + i * width, row_bytes);
        }
    }
}

Status pack_filters(const Convolution *conv, View *packed) {
    TRY(allocate_packed(packed, conv->weight, conv->groups * group_floats(conv)));
    int64_t width = packed_at(NULL, patch_size(conv), conv->filters).width;
    for (int64_t group = 0; group < conv->groups; group++) {
        float *to = (float *)view_data(packed) + group * group_floats(conv);
        Matrix weights = transposed(group_weights(conv, group));
        for (int64_t filter = 0; filter < conv->filters; filter += width)
            pack_panel(conv, matrix_from(weights, 0, filter),
                       smaller(width, conv->filters - filter), width,
                       to + filter * patch_size(conv));
    }
    return OK;
}

// Neighbouring pixels of one row of outputs, for which the same taps lie inside the input.
typedef struct {
    int64_t count;
    Samples rows, columns; // of the taps
    const float *first;    // what the first of those taps reads
} LikePixels;

// How many outputs from `column` on have all their taps inside the input; 1 if that one has not.
static int64_t like_pixels(const Convolution *conv, int64_t column, Samples taps) {
    const Sweep *sweep = &conv->columns;
    if (taps.end - taps.begin < sweep->taps) return 1;
    int64_t last_read = sweep->first + column * sweep->stride + (sweep->taps - 1) * sweep->dilation;
    return (conv->x->shape.sizes[COLUMN_AXIS] - 1 - last_read) / sweep->stride + 1;
}

// Each run is padded with zeros to a whole vector, and the next one overwrites those.
static void gather_like(const Convolution *conv, const LikePixels *pixels, MatrixPart part,
                        float *to, int64_t to_stride) {
    Samples rows = pixels->rows, columns = pixels->columns;
    if ((rows.end - rows.begin) * (columns.end - columns.begin) < conv->taps)
        memset(to, 0, (size_t)(pixels->count * to_stride) * sizeof(float));
    int64_t pixel_stride = conv->columns.stride * conv->x->strides[COLUMN_AXIS];
    int64_t together = columns.stride == conv->channels ? columns.end - columns.begin : 1;
    for (int64_t y = rows.begin; y < rows.end; y++) {
        for (int64_t x = columns.begin; x < columns.end; x += together) {
            int64_t start = (y * conv->columns.taps + x) * conv->channels;
            int64_t begin = larger(start, part.column);
            int64_t end = smaller(start + together * conv->channels, part.column + part.columns);
            if (begin >= end) continue;
            const float *from = pixels->first + (y - rows.begin) * rows.stride +
                                (x - columns.begin) * columns.stride + (begin - start);
            KERNELS(pack_loops)
                ->pack(pixels->count, end - begin, to + (begin - part.column), to_stride,
                       float_rows(from, pixel_stride));
        }
    }
}

// The rows of each group follow those of the one before.
static void gather_patches(const void *context, MatrixPart part, float *to, int64_t to_stride) {
    const Convolution *conv = context;
    const View *x = conv->x;
    const Sweep *down = &conv->rows, *across = &conv->columns;
    LikePixels pixels;
    for (int64_t done = 0; done < part.rows; done += pixels.count) {
        int64_t line = (part.row + done) / across->outputs;
        int64_t column = (part.row + done) % across->outputs, plane = line / down->outputs;
        int64_t offset = plane % conv->images * x->strides[IMAGE_AXIS] +
                         plane / conv->images * conv->channels * x->strides[CHANNEL_AXIS];
        pixels.rows = sample_axis(x, ROW_AXIS, down->first + line % down->outputs * down->stride,
                                  down->dilation, down->taps, &offset);
        pixels.columns = sample_axis(x, COLUMN_AXIS, across->first + column * across->stride,
                                     across->dilation, across->taps, &offset);
        pixels.count = smaller(like_pixels(conv, column, pixels.columns),
                               smaller(across->outputs - column, part.rows - done));
        pixels.first = (const float *)view_data(x) + offset;
        gather_like(conv, &pixels, part, to + done * to_stride, to_stride);
    }
}

// The distance from each pixel of the batch to the next, if they are the patches; otherwise 0.
static int64_t stride_in_place(const Convolution *conv) {
    const View *x = conv->x;
    if (!reads_in_place(&conv->rows, x->shape.sizes[ROW_AXIS]) ||
        !reads_in_place(&conv->columns, x->shape.sizes[COLUMN_AXIS]))
        return 0;
    if (conv->positions == 1) return x->strides[IMAGE_AXIS];
    return conv->images == 1 || images_follow_on(x, conv->positions) ? position_stride(x) : 0;
}

static Gemm product_of_group(const void *context, int64_t group) {
    const Convolution *conv = context;
    int64_t pixels = conv->images * conv->positions, stride = stride_in_place(conv);
    Gemm gemm = {
        .rows = pixels,
        .columns = conv->filters,
        .depth = patch_size(conv),
        .a = float_rows((const float *)view_data(conv->x) + group * conv->channels, stride),
        .b = float_rows(conv->packed, 0),
        .packed_b =
            packed_at(conv->packed + group * group_floats(conv), patch_size(conv), conv->filters),
        .c = (float *)view_data(conv->result) + group * conv->filters,
        .c_stride = conv->groups * conv->filters,
        .addend = {conv->bias ? (const float *)conv->bias + group * conv->filters : NULL},
        .epilogue = conv->epilogue,
    };
    if (stride == 0) {
        gemm.a.column_stride = 0;
        gemm.gathered_a = (GatheredMatrix){gather_patches, conv, group * pixels};
    }
    return gemm;
}

Shares plan_patches(const Convolution *conv, Prepared *prepared) {
    Gemm like = product_of_group(conv, 0);
    return plan_shares(&like, true, conv->groups, prepared);
}

void run_patches(const Convolution *conv, const Shares *plan, Workspace workspace) {
    run_shares(plan, product_of_group, conv, workspace);
}
