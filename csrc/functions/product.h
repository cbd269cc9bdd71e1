// Matrix products of float32 and the 16-bit floats. The result is computed in float32.
#pragma once

#include "core/primitives/product.h"

// What a product or a convolution is followed by, and may assume. Zeroed, it is nothing.
typedef struct {
    Epilogue epilogue;
    View residual;         // borrowed; it broadcasts with the result
    bool is_weight_packed; // by pack_linear or pack_convolution
} LayerExtras;

// Of the matrices in the last two axes, or of vectors; the other axes broadcast. `dtype` is that of
// the result, which an operand of any other kind is cast to first.
Status matmul(const View *x, const View *y, DType dtype, View *result);

// x @ weight + bias, where the bias may have no storage.
Status linear(const View *x, const View *weight, const View *bias, const LayerExtras *extras,
              View *result);

// See pack_weight.
Status pack_linear(const View *weight, View *packed);

// Whether the primitive can apply the epilogue to a result of this kind.
bool epilogue_suits(const LayerExtras *extras, DType dtype, const Shape *shape);

// If not, this does, and replaces the result.
Status apply_epilogue_apart(const LayerExtras *extras, View *result);

// The dtype of a layer's result: that of x and the weight if they agree, or else the wide one.
DType layer_dtype(const View *x, const View *weight);

// matmul of the other dtypes, if the matrices are so small that it can be done at once.
bool try_product_shortcut(const View *x, const View *y, View *result);
