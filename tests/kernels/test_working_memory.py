"""A layer's memory beyond its result stays at a few megabytes, however long the signal."""

import sys

import pytest
from processes import run_code

CALLS = [
    "F.conv1d(x, paddle.ones([16, 16, 65]))",
    "F.conv1d(x, paddle.ones([16, 1, 301]), groups=16, dilation=40)",
    "F.conv1d_transpose(x, paddle.ones([16, 4, 8]), stride=4)",
    "F.conv2d(x.reshape([1, 32, 4, -1]), paddle.ones([32, 32, 3, 3]), padding=1)",
    "F.conv2d(x.reshape([1, -1, 1000, 4]), paddle.ones([4, 4, 7, 7]), data_format='NHWC')",
    "F.conv3d(x.reshape([1, 8, 40, 100, -1]), paddle.ones([8, 8, 3, 3, 3]))",
    "F.avg_pool1d(x, 101, 1)",
    "F.scaled_dot_product_attention(*[x.reshape([1, -1, 1, 8])[:, :6000]] * 3)",
]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_peak_memory_is_that_of_the_result():
    output = run_code(f"""
        import re
        import paddle_lite_mini as paddle
        import paddle_lite_mini.nn.functional as F

        def kilobytes(name):
            return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])

        paddle.set_num_threads(2)
        x = paddle.ones([1, 16, 400_000])
        for call in {CALLS}:
            paddle.memory.empty_cache()
            with open("/proc/self/clear_refs", "w") as peak:
                peak.write("5")
            before = kilobytes("VmRSS")
            size = eval(call).size
            print(kilobytes("VmHWM") - before - size // 256)
    """)
    extra = dict(zip(CALLS, map(int, output.split()), strict=True))
    assert max(extra.values()) < 8000, extra
