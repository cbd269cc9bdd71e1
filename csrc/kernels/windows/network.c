// Stamps the network loops once for each of their two element types.
#include "kernels/windows/network.h"

#include "kernels/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    VECTORS_IN_FLIGHT = 4 // independent sums that hide the latency of an addition
};

// Which of a sampling's positions lie inside its axis.
static Window positions_inside(const Sampling *axis) {
    int64_t before = larger(-axis->first, 0), within = larger(axis->size - axis->first, 0);
    if (axis->step > 1) {
        before = divide_up(before, axis->step);
        within = divide_up(within, axis->step);
    }
    int64_t start = smaller(before, axis->count);
    return (Window){start, larger(smaller(within, axis->count) - start, 0)};
}

#define Real float
#define LOWEST (-FLT_MAX)
#define TYPED(name) name##_float32
#include "kernels/windows/network_typed.inc"

#define Real double
#define LOWEST (-DBL_MAX)
#define TYPED(name) name##_float64
#include "kernels/windows/network_typed.inc"

const NetworkKernels THIS_SET(network_kernels) = {&loops_float32, &loops_float64};
