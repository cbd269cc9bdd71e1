#include "functions/split.h"

#include "base/machine.h"
#include "core/copy.h"
#include "core/rearrange.h"

#include <inttypes.h>

// An empty tensor can be taken apart into any number of pieces, so this refuses at once what would
// otherwise fill memory slowly.
static Status check_piece_count(int64_t count) {
    enum { FEW = 1 << 20 };
    if (count <= FEW || (size_t)count <= usable_memory() / (sizeof(View) + sizeof(Storage)))
        return OK;
    return fail(MEMORY_ERROR, "there is no memory for %" PRId64 " tensors", count);
}

Status split_evenly(Pieces *pieces, const View *x, int axis, int64_t count) {
    int64_t total = x->shape.sizes[axis];
    if (count <= 0 || total % count != 0)
        return fail(VALUE_ERROR,
                    "axis %d of size %" PRId64 " does not split into %" PRId64 " equal sections",
                    axis, total, count);
    *pieces = (Pieces){x, axis, count, .size = total / count, .copies = true};
    return check_piece_count(count);
}

Status split_into_sizes(Pieces *pieces, const View *x, int axis, const int64_t sizes[],
                        int64_t count) {
    int64_t total = x->shape.sizes[axis], left = total, unknown_count = 0;
    for (int64_t i = 0; i < count && left >= 0; i++) {
        unknown_count += sizes[i] == -1;
        if (sizes[i] != -1) left = sizes[i] < 0 ? -1 : left - sizes[i];
    }
    *pieces = (Pieces){x, axis, count, sizes, left, .copies = true};
    if (left >= 0 && (unknown_count == 1 || (unknown_count == 0 && left == 0))) return OK;

    Shape first = {(int)smaller(count, MAX_RANK)};
    for (int i = 0; i < first.rank; i++) first.sizes[i] = sizes[i];
    return fail(VALUE_ERROR, "sections %s%s do not add up to the size %" PRId64 " of axis %d",
                shape_text(&first).text, count > first.rank ? " and the rest" : "", total, axis);
}

Status split_positions(Pieces *pieces, const View *x, int axis, bool copies) {
    *pieces =
        (Pieces){x, axis, x->shape.sizes[axis], NULL, 1, .drops_axis = true, .copies = copies};
    return check_piece_count(pieces->count);
}

Status next_piece(Pieces *pieces, View *piece) {
    int64_t size = pieces->sizes ? pieces->sizes[pieces->made] : -1;
    if (size == -1) size = pieces->size;
    View part = *pieces->x;
    if (pieces->drops_axis)
        view_select(&part, pieces->axis, pieces->start);
    else
        view_slice(&part, pieces->axis, pieces->start, size, 1);
    pieces->made++;
    pieces->start += size;
    if (pieces->copies) return view_copy(piece, &part, view_device(&part), part.dtype);
    view_share(piece, &part);
    return OK;
}
