#include "core/primitives/images.h"

#include "core/rearrange.h"

bool lies_channels_last(const View *x) {
    if (view_is_contiguous(x)) return false;
    View turned = *x;
    view_move_axis(&turned, 1, x->shape.rank - 1);
    return view_is_contiguous(&turned);
}

Status outline_images(View *result, DType dtype, const Shape *shape, bool channels_last) {
    int last = shape->rank - 1;
    TRY(outline_result(result, dtype, shape));
    if (!channels_last) return OK;
    view_move_axis(result, 1, last);
    view_set_contiguous_strides(result);
    view_move_axis(result, last, 1);
    return OK;
}
