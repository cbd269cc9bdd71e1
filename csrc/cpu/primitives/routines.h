// The CPU's routines, which cpu/device.c lists. Each is at the end of its own file.
#pragma once

#include "core/primitive.h"

extern const Routine attention_routine;
extern const Routine combine_routine;
extern const Routine concat_routine;
extern const Routine convolution_routine;
extern const Routine layer_norm_routine;
extern const Routine nonzero_routine;
extern const Routine pool_routine;
extern const Routine product_routine;
extern const Routine recurrence_routine;
extern const Routine reduce_routine;
extern const Routine resize_routine;
extern const Routine scan_routine;
extern const Routine search_routine;
extern const Routine softmax_routine;

// The elements of an optional input, or null.
static inline const void *data_if_given(const View *input) {
    return is_given(input) ? view_data(input) : NULL;
}
