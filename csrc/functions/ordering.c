#include "functions/ordering.h"

#include "base/thread_pool.h"
#include "core/copy.h"

Status check_ordered(DType dtype) {
    if (dtype_kind(dtype) == KIND_COMPLEX)
        return fail(TYPE_ERROR, "paddle.%s values have no order", dtype_name(dtype));
    if (dtype_is_float8(dtype))
        return fail(TYPE_ERROR, "%s tensors are not supported; cast first", dtype_name(dtype));
    return OK;
}

// From a float's bits, with their sign extended. Both zeros give 0, and every NaN gives `highest`.
static inline int64_t key_of_float(int64_t bits, int64_t highest, int64_t infinity) {
    int64_t size = bits & highest, sign = bits >> 63;
    return size > infinity ? highest : (size ^ sign) - sign;
}

typedef struct {
    const View *keys; // which at first hold the values
    bool is_float;
    int64_t flip; // all ones for a descending order
} Keying;

static void make_keys(void *context, int64_t begin, int64_t end) {
    const Keying how = *(const Keying *)context;
    if (dtype_size(how.keys->dtype) == 4) {
        int32_t *keys = (int32_t *)view_data(how.keys);
        for (int64_t i = begin; i < end; i++) {
            int64_t key = how.is_float ? key_of_float(keys[i], INT32_MAX, 0xFFLL << 23) : keys[i];
            keys[i] = (int32_t)(key ^ how.flip);
        }
        return;
    }
    int64_t *keys = (int64_t *)view_data(how.keys);
    for (int64_t i = begin; i < end; i++) {
        int64_t key = how.is_float ? key_of_float(keys[i], INT64_MAX, 0x7FFLL << 52) : keys[i];
        keys[i] = key ^ how.flip;
    }
}

Status sort_keys(const View *x, bool descending, View *keys) {
    bool is_float = dtype_kind(x->dtype) == KIND_FLOAT, is_wide = dtype_size(x->dtype) == 8;
    DType narrow = is_float ? DTYPE_FLOAT32 : DTYPE_INT32;
    TRY(view_copy(keys, x, &host_device, is_wide ? x->dtype : narrow));
    keys->dtype = is_wide ? DTYPE_INT64 : DTYPE_INT32;
    if (is_float || descending)
        parallel_for(view_count(keys), 32, make_keys, &(Keying){keys, is_float, -descending});
    return OK;
}

Status order_few_keys(const View *keys, int64_t count, View *positions) {
    Shape shape = keys->shape;
    int64_t length = size_from_end(&shape, 1), total = view_count(keys);
    shape.rank--;
    TRY(shape_append(&shape, count));
    TRY(view_allocate(positions, &host_device, DTYPE_INT64, &shape));
    const void *given = view_data(keys);
    int64_t *out = (int64_t *)view_data(positions);
    for (int64_t first = 0; first < total; first += length, out += count) {
        int64_t sorted[FEW_KEYS], order[FEW_KEYS];
        for (int64_t i = 0; i < length; i++) {
            int64_t place = i, key = keys->dtype == DTYPE_INT32
                                         ? ((const int32_t *)given)[first + i]
                                         : ((const int64_t *)given)[first + i];
            for (; place > 0 && sorted[place - 1] > key; place--) {
                sorted[place] = sorted[place - 1];
                order[place] = order[place - 1];
            }
            sorted[place] = key;
            order[place] = i;
        }
        for (int64_t i = 0; i < count && i < length; i++) out[i] = order[i];
    }
    return OK;
}
