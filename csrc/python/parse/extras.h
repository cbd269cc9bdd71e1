// What follows a product or a convolution, for the private functions that take it.
#pragma once

#include "python/cpython/api.h"

#include "functions/product.h"

// `args` are the steps, the residual or None, and whether the weight is constant. A step is a tuple
// of an op's name and its constants, and one that lacks its second operand takes the residual.
// `residual` holds the reference that `extras` borrows.
Status parse_extras(PyObject *const args[], View *residual, LayerExtras *extras);
