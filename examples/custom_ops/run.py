"""Build and call one operator in C++ and one in C. It needs setuptools and a C++ compiler."""

from pathlib import Path

import paddle_lite_mini as paddle
from paddle_lite_mini.utils.cpp_extension import load

HERE = Path(__file__).parent


def main() -> None:
    in_cxx = load("boxes", [HERE / "box_iou.cc"])
    boxes = paddle.to_tensor([[0.0, 0.0, 2.0, 2.0], [0.0, 0.0, 2.0, 1.0]])
    print("box_iou:", in_cxx.box_iou(boxes, boxes).tolist())

    in_c = load("soft_threshold", [HERE / "soft_threshold.c"])
    signal = paddle.to_tensor([-3.0, 0.5, 2.0])
    print("soft_threshold:", in_c.soft_threshold(signal, amount=1).tolist())


if __name__ == "__main__":
    main()
