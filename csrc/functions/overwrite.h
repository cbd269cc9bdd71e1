// New values for every element of an existing tensor.
#pragma once

#include "core/view.h"

// Gives x the values and the shape of `source`, and keeps its dtype and device. With another shape
// x needs other memory, which goes to `replacement`; otherwise that is left as it is.
Status copy_into(const View *x, const View *source, View *replacement);

// The value has the shape of x.
Status set_value(const View *x, const View *value);
