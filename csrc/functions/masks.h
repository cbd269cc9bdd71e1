// Where a mask holds, and the elements there.
#pragma once

#include "functions/work.h"

// The elements of x where the mask holds, in one dimension. The two broadcast together.
Status masked_select(const Work *work, const View *x, const View *mask, View *result);
