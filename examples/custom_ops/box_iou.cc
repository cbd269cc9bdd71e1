// How much each box of one set overlaps each box of another. Paddle builds this file unchanged.
#include "paddle/extension.h"

// A box is left, top, right, bottom.
template <class T> T overlap(const T *a, const T *b) {
    T width = std::min(a[2], b[2]) - std::max(a[0], b[0]);
    T height = std::min(a[3], b[3]) - std::max(a[1], b[1]);
    if (width <= 0 || height <= 0) return 0;
    T areas = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]);
    return width * height / (areas - width * height);
}

std::vector<paddle::Tensor> box_iou(const paddle::Tensor &a, const paddle::Tensor &b) {
    for (const paddle::Tensor &boxes : {a, b})
        PD_CHECK(boxes.dims().size() == 2 && boxes.dims()[1] == 4, "boxes must be [n, 4]");
    int64_t rows = a.shape()[0], columns = b.shape()[0];
    paddle::Tensor out = paddle::empty({rows, columns}, a.dtype());
    PD_DISPATCH_FLOATING_TYPES(a.dtype(), "box_iou", ([&] {
                                   const data_t *first = a.data<data_t>(),
                                                *second = b.data<data_t>();
                                   data_t *ratios = out.data<data_t>();
                                   for (int64_t i = 0; i < rows; i++)
                                       for (int64_t j = 0; j < columns; j++)
                                           *ratios++ = overlap(first + 4 * i, second + 4 * j);
                               }));
    return {out};
}

PD_BUILD_OP(box_iou).Inputs({"A", "B"}).Outputs({"Out"}).SetKernelFn(PD_KERNEL(box_iou));
