#include "cpu/windows/folding.h"

enum { LONGEST_SUM = 32 };

static void own_tap(const FoldAxis *axis, int64_t output, Taps *taps) {
    *taps = (Taps){output, 1, .weights = {1}};
}

FoldAxis unchanged_axis(int64_t size) {
    return (FoldAxis){size, size, .longest = 1, .step = 1, own_tap, .regular_to = size};
}

FoldAxis *folding_begin(Folding *folding, Fold fold, const View *x) {
    bool channels_last = lies_channels_last(x);
    folding->fold = fold;
    folding->factor = 1;
    folding->loops = fold_loops(x->dtype);
    folding->item = dtype_size(x->dtype);
    folding->images = x->shape.sizes[0] * (channels_last ? 1 : x->shape.sizes[1]);
    folding->channels = channels_last ? x->shape.sizes[1] : 1;
    folding->axes[DEPTH] = folding->axes[HEIGHT] = unchanged_axis(1);
    return folding->axes + SPATIAL_AXES - (x->shape.rank - 2);
}

static int64_t halvings(int64_t length) {
    return length > 1 ? 64 - __builtin_clzll((uint64_t)length - 1) : 0;
}

double safe_scale(const Folding *folding) {
    const FoldAxis *axes = folding->axes;
    int64_t taps = axes[DEPTH].longest * axes[HEIGHT].longest * axes[WIDTH].longest;
    return 0.5 / (double)(INT64_C(1) << halvings(taps));
}

int64_t halving_depth(int64_t layers, int64_t rows, int64_t columns) {
    if (layers * rows * columns <= LONGEST_SUM) return 0;
    return halvings(layers) + halvings(rows) + halvings(columns);
}

void fold_boxes(const Folding *folding, const FoldPass *pass, const Box *box, double scale,
                char *spare) {
    if (box->lengths[0] * box->lengths[1] * box->lengths[2] <= LONGEST_SUM) {
        folding->loops->boxes(pass, box, scale);
        return;
    }
    int axis = box->lengths[0] > 1 ? 0 : box->lengths[1] > 1 ? 1 : 2;
    Box first = *box, second = *box;
    first.lengths[axis] /= 2;
    second.lengths[axis] -= first.lengths[axis];
    if (axis == BOX_AXES - 1) first.last_width = box->width;
    fold_boxes(folding, pass, &first, scale, spare);

    int64_t outputs = pass->count * box->width;
    FoldPass rest = *pass;
    rest.out = spare;
    rest.in = (const char *)pass->in + first.lengths[axis] * box->pitches[axis] * folding->item;
    fold_boxes(folding, &rest, &second, scale, spare + outputs * folding->item);

    FoldPass join = {pass->fold, 1, pass->out, pass->out,
                     .in_pitch = (spare - (char *)pass->out) / folding->item};
    folding->loops->down(&join, outputs, &(Taps){0, 2}, 1);
}
