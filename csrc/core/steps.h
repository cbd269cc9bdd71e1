// Vectors of evenly spaced numbers.
#pragma once

#include "core/view.h"

// Element i is first + i * step. It is worked out in int64 or float64, and rounded once.
typedef struct {
    bool is_exact;
    int64_t whole_first, whole_step;
    double first, step;
    double scale; // of the result, where `first` and `step` were halved so as not to overflow
} Steps;

// A new vector on the host.
Status take_steps(Steps steps, int64_t count, DType dtype, View *result);
