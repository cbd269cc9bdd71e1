// softmax and the norms. A weight or a bias may be left out, by having no storage.
#pragma once

#include "core/view.h"

// Of x cast to `dtype`, along an axis. A tensor of rank 0 has the one axis 0.
Status softmax_along(const View *x, int axis, DType dtype, bool logarithm, View *result);

// Over the last axes of x, whose sizes are `normalized`.
Status layer_norm_of(const View *x, const Shape *normalized, const View *weight, const View *bias,
                     double epsilon, View *result);
