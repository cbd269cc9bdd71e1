// With the channels last, a vector holds neighbouring channels, and the input is read where it
// lies.
#include "cpu/convolution/convolution.h"

#include "kernels/convolution/pixel_loops.h"
#include "kernels/gemm/pack_loops.h"

enum { BLOCK_PIXELS = 256 };

bool is_depthwise(const Convolution *conv) {
    return conv->channels == 1 && conv->filters == 1 && conv->groups >= 8 && conv->taps <= CHAIN;
}

bool suits_pixels(const Convolution *conv) {
    return is_depthwise(conv) && is_flat(conv) && conv->x->strides[CHANNEL_AXIS] == 1 &&
           has_dense_pixels(conv->result);
}

static int64_t weight_count(const Convolution *conv) { return conv->taps * conv->groups; }

// As [taps][channels].
static void pack_weights(const Convolution *conv, float *packed) {
    KERNELS(pack_loops)
        ->copy(conv->taps, conv->groups, packed, conv->groups, transposed(group_weights(conv, 0)));
}

Status pack_depthwise(const Convolution *conv, View *packed) {
    TRY(allocate_packed(packed, conv->weight, weight_count(conv)));
    pack_weights(conv, (float *)view_data(packed));
    return OK;
}

void plan_pixels(const Convolution *conv, Prepared *prepared) {
    if (!conv->packed) reserve_workspace(prepared, weight_count(conv) * (int64_t)sizeof(float));
}

static void filter_line(const Convolution *conv, int64_t image, int64_t row, int64_t left,
                        int64_t right) {
    const View *x = conv->x;
    const Sweep *down = &conv->rows, *across = &conv->columns;
    int64_t channels = conv->groups, row_offset = image * x->strides[IMAGE_AXIS];
    Samples rows = sample_axis(x, ROW_AXIS, down->first + row * down->stride, down->dilation,
                               down->taps, &row_offset);
    float *out = (float *)view_data(conv->result) + image * conv->result->strides[IMAGE_AXIS] +
                 (row * across->outputs + left) * channels;
    KERNELS(pixel_loops)
        ->filter(&(PixelRun){
            .pixels = right - left,
            .channels = channels,
            .row_taps = rows.end - rows.begin,
            .column_taps = across->taps,
            .stride = across->stride,
            .dilation = across->dilation,
            .first = across->first + left * across->stride,
            .width = x->shape.sizes[COLUMN_AXIS],
            .in = (const float *)view_data(x) + row_offset,
            .pixel_stride = x->strides[COLUMN_AXIS],
            .row_tap_stride = rows.stride,
            .weights = conv->packed + rows.begin * across->taps * channels,
            .bias = conv->bias,
            .out = out,
            .finish = finish_at(&conv->epilogue, out),
        });
    apply_later_steps(&conv->epilogue, out, right - left, channels, channels);
}

static void filter_lines(void *context, int64_t begin, int64_t end) {
    const Convolution *conv = context;
    int64_t height = conv->rows.outputs, width = conv->columns.outputs,
            across = divide_up(width, BLOCK_PIXELS);
    for (int64_t item = begin; item < end; item++) {
        int64_t line = item / across, left = item % across * BLOCK_PIXELS;
        filter_line(conv, line / height, line % height, left, smaller(left + BLOCK_PIXELS, width));
    }
}

void run_pixels(const Convolution *conv, Workspace workspace) {
    Convolution ready = *conv;
    if (!conv->packed) {
        float *packed = workspace_take(&workspace, weight_count(conv) * (int64_t)sizeof(float));
        pack_weights(conv, packed);
        ready.packed = packed;
    }
    int64_t width = conv->columns.outputs;
    parallel_for(conv->images * conv->rows.outputs * divide_up(width, BLOCK_PIXELS),
                 smaller(width, BLOCK_PIXELS) * conv->groups * (conv->taps + 8), filter_lines,
                 &ready);
}
