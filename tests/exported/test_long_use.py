"""A predictor that runs for a long time: over thousands of shapes, or in a loop with no end."""

import sys

import pytest
from processes import run_code
from saved_samples import SAVED

import paddle_lite_mini as paddle

FEEDS = {
    "classifier": "[np.ones((2, 3, 3 + int(120 * a), 3 + int(120 * b)), 'float32')]",
    "pair": "[np.ones((int(30000 * a), 2), 'float32'), np.ones(int(30000 * b), 'int64')]",
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("model", FEEDS)
def test_memory_stays_near_the_need_of_the_largest_shape(model):
    """The whole process is measured, so that no cache of inputs, outputs or plans can hide."""
    printed = run_code(f"""
        import mmap, pathlib
        import numpy as np
        from paddle_lite_mini import inference

        predictor = inference.create_predictor(inference.Config({str(SAVED / model)!r}))
        inputs = list(map(predictor.get_input_handle, predictor.get_input_names()))
        outputs = list(map(predictor.get_output_handle, predictor.get_output_names()))

        def size_after(shares):
            for a, b in shares:
                for handle, array in zip(inputs, {FEEDS[model]}):
                    handle.copy_from_cpu(array)
                predictor.run()
                [handle.copy_to_cpu() for handle in outputs]
            return int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

        shares = np.random.default_rng(0).random((3000, 2))
        before = size_after([(1, 1)] * 3)
        print(size_after(shares) - before)
    """)
    assert int(printed) < 3e6


def test_ctrl_c_stops_an_endless_while(press_ctrl_c):
    """The model counts the halvings that bring x down to 1."""
    halvings = paddle.jit.load(SAVED / "halvings")
    press_ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        halvings([float("inf")])
    assert halvings([1000.0]).tolist() == [10]
