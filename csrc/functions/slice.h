// Views of a part of x. Each changes the view that it is given.
#pragma once

#include "core/view.h"

// As in Python, a bound may count from the end, and is clamped. The step is not 0 or INT64_MIN.
void slice_axis(View *x, int axis, int64_t start, int64_t stop, int64_t step);

// Each list has an entry for each of the axes. Null `steps` are all 1.
Status slice_axes(View *x, const Shape *axes, const Shape *starts, const Shape *stops,
                  const Shape *steps);

// Narrows x to one element, by one position in x as if flat, or by one for each axis.
// The positions become those along each axis, from its start.
Status select_element(View *x, Shape *positions);
