// Casting, copying and moving a whole tensor.
#pragma once

#include "functions/work.h"

// A new tensor, even if x has that dtype already.
Status cast(const Work *work, const View *x, DType dtype, View *result);

// The same on `device`. It is contiguous unless it stays where it is.
Status copy_as(const Work *work, const View *x, Device *device, DType dtype, View *result);
