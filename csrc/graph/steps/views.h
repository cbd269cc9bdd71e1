// What other steps share with those that give views.
#pragma once

#include "graph/step.h"

// An empty list means all of them.
Status read_axes_or_all(const View *given, int rank, AxisSet *axes);

// `bounds` are the starts, the stops and, optionally, the steps.
Status narrow_to_slice(View *x, const View bounds[3], const Options *options);
