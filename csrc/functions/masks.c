#include "functions/masks.h"

#include "functions/selection.h"

Status masked_select(const Work *work, const View *x, const View *mask, View *result) {
    if (mask->dtype != DTYPE_BOOL)
        return fail(TYPE_ERROR, "mask must be bool, not %s", dtype_name(mask->dtype));
    Shape shape = {1, {1}};
    TRY(shape_broadcast(&shape, &x->shape));
    TRY(shape_broadcast(&shape, &mask->shape));

    SCOPED_SELECTION(selection);
    selection.items[selection.item_count++].kind = KEY_INDEX;
    view_share(&selection.view, x);
    view_share(&selection.indices[selection.index_count++], mask);
    TRY(view_broadcast(&selection.view, &shape));
    TRY(view_broadcast(&selection.indices[0], &shape));
    return get_selection(work, &selection, result);
}
