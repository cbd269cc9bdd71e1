// Steps that read the same elements in another way. They copy only if the layout leaves no choice.
#include "graph/steps/views.h"

#include "core/copy.h"
#include "core/rearrange.h"
#include "functions/conversion.h"
#include "functions/reshape.h"
#include "functions/slice.h"
#include "functions/split.h"
#include "functions/transpose.h"

#include <inttypes.h>

// A copy that only regroups the channels of images, as a channel shuffle does, keeps them inside.
static bool regroups_channels(const View *x, const Shape *asked) {
    int rank = x->shape.rank;
    return rank == 5 && asked->rank == 4 && (x->strides[1] == 1 || x->strides[2] == 1) &&
           x->strides[4] > 1 && asked->sizes[2] == x->shape.sizes[3] &&
           asked->sizes[3] == x->shape.sizes[4];
}

// A graph's 0 copies a size of an empty tensor too, as long as that stays empty.
static void copy_sizes_of_empty(const Shape *old, Shape *asked) {
    Shape copied = *asked;
    bool stays_empty = false;
    for (int axis = 0; axis < copied.rank; axis++) {
        if (copied.sizes[axis] == 0 && axis < old->rank) copied.sizes[axis] = old->sizes[axis];
        stays_empty |= copied.sizes[axis] == 0;
    }
    if (stays_empty) *asked = copied;
}

static Status reshape_step(StepCall *call) {
    View *x = call->inputs;
    Shape shape;
    TRY(read_integers(&call->inputs[1], "the shape", &shape));
    if (view_count(x) == 0) copy_sizes_of_empty(&x->shape, &shape);
    if (regroups_channels(x, &shape)) {
        view_permute(x, (int[]){0, 3, 4, 1, 2});
        TRY(view_convert(x, view_device(x), x->dtype));
        view_permute(x, (int[]){0, 3, 4, 1, 2});
    }
    TRY(reshape(x, &shape));
    return give_first_input(call);
}

static Status flatten_step(StepCall *call) {
    TRY(flatten(call->inputs, call->options->start, call->options->stop));
    return give_first_input(call);
}

Status read_axes_or_all(const View *given, int rank, AxisSet *axes) {
    Shape listed;
    TRY(read_integers(given, "the axes", &listed));
    *axes = all_axes(rank);
    return listed.rank > 0 ? normalize_axes(&listed, rank, axes) : OK;
}

static Status squeeze_step(StepCall *call) {
    AxisSet axes;
    TRY(read_axes_or_all(&call->inputs[1], call->inputs->shape.rank, &axes));
    squeeze(call->inputs, axes);
    return give_first_input(call);
}

static Status unsqueeze_step(StepCall *call) {
    Shape positions;
    TRY(read_integers(&call->inputs[1], "the axes", &positions));
    TRY(unsqueeze(call->inputs, &positions));
    return give_first_input(call);
}

static Status transpose_step(StepCall *call) {
    TRY(permute(call->inputs, &call->options->order));
    return give_first_input(call);
}

static Status align_step(StepCall *call) {
    View *y = call->inputs;
    int rank = call->inputs[1].shape.rank, axis;
    if (y->shape.rank == 0 || y->shape.rank >= rank) return give_first_input(call);
    TRY(normalize_axis(call->options->axis, rank, &axis));
    for (int last = y->shape.rank - 1; last > 0 && axis + last >= rank; last--) {
        if (y->shape.sizes[last] != 1) break;
        view_remove_axis(y, last);
    }
    while (axis + y->shape.rank < rank) TRY(view_insert_axis(y, y->shape.rank, 1));
    return give_first_input(call);
}

Status narrow_to_slice(View *x, const View bounds[3], const Options *options) {
    Shape starts, stops, steps;
    AxisSet dropped;
    TRY(read_integers(&bounds[0], "the starts", &starts));
    TRY(read_integers(&bounds[1], "the stops", &stops));
    if (is_given(&bounds[2])) TRY(read_integers(&bounds[2], "the steps", &steps));
    TRY(slice_axes(x, &options->axes, &starts, &stops, is_given(&bounds[2]) ? &steps : NULL));
    TRY(normalize_axes(&options->dropped, x->shape.rank, &dropped));
    for (int axis = 0; axis < x->shape.rank; axis++)
        if (has_axis(dropped, axis) && x->shape.sizes[axis] != 1)
            return fail(INDEX_ERROR, "a position of %s is out of range", shape_text(&starts).text);
    squeeze(x, dropped);
    return OK;
}

static Status slice_step(StepCall *call) {
    TRY(narrow_to_slice(call->inputs, call->inputs + 1, call->options));
    return give_first_input(call);
}

static Status expand_step(StepCall *call) {
    View *x = call->inputs;
    Shape shape;
    TRY(read_integers(&call->inputs[1], "the shape", &shape));
    for (int back = 1; back <= shape.rank && back <= x->shape.rank; back++)
        if (size_from_end(&shape, back) == -1)
            shape.sizes[shape.rank - back] = size_from_end(&x->shape, back);
    TRY(view_broadcast(x, &shape));
    return give_first_input(call);
}

// The one value stands at every position.
static Status full_step(StepCall *call) {
    Shape shape;
    Scalar value;
    TRY(read_integers(call->inputs, "the shape", &shape));
    TRY(read_element(&call->inputs[1], "the value", &value));
    TRY(view_allocate(call->results, &host_device, call->options->dtype, &(Shape){0}));
    scalar_store(value, view_data(call->results), call->options->dtype);
    return view_broadcast(call->results, &shape);
}

static Status split_step(StepCall *call) {
    SCOPED_VIEW(sizes);
    const View *x = call->inputs, *given = &call->inputs[1];
    Pieces pieces;
    int axis;
    TRY(normalize_axis(call->options->axis, x->shape.rank, &axis));
    if (!is_given(given)) {
        TRY(split_evenly(&pieces, x, axis, call->result_count));
    } else if (view_count(given) == call->result_count) {
        TRY(view_contiguous(&sizes, given, &host_device, DTYPE_INT64));
        TRY(split_into_sizes(&pieces, x, axis, (const int64_t *)view_data(&sizes),
                             call->result_count));
    } else {
        return fail(VALUE_ERROR, "there are %" PRId64 " sizes for %d pieces", view_count(given),
                    call->result_count);
    }
    pieces.copies = false;
    for (int i = 0; i < call->result_count; i++) TRY(next_piece(&pieces, &call->results[i]));
    return OK;
}

const StepKind view_steps[] = {
    {"reshape", reshape_step, 2, 0, 1},
    {"flatten", flatten_step, 1, 0, 1},
    {"squeeze", squeeze_step, 2, 0, 1},
    {"unsqueeze", unsqueeze_step, 2, 0, 1},
    {"transpose", transpose_step, 1, 0, 1},
    {"align", align_step, 2, 0, 1},
    {"slice", slice_step, 4, 1, 1},
    {"expand", expand_step, 2, 0, 1},
    {"full", full_step, 2, 0, 1},
    {"split", split_step, 2, 1, ANY_COUNT},
    {0},
};
