// How a GPU runs each primitive that it can.
#pragma once

#include "core/primitive.h"

extern const Routine gpu_attention_routine, gpu_convolution_routine, gpu_layer_norm_routine,
    gpu_nonzero_routine, gpu_pool_routine, gpu_product_routine, gpu_recurrence_routine,
    gpu_reduce_routine, gpu_resize_routine, gpu_scan_routine, gpu_search_routine,
    gpu_softmax_routine;
