"""A predictor that runs for a long time: over thousands of shapes, or in a loop with no end."""

import signal
import sys
import threading

import pytest
from processes import run_code
from saved_samples import SAVED

import paddle_lite_mini as paddle


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_near_the_need_of_the_largest_shape(classifier):
    """The process's own size is measured, so that no cache or plan can hide."""
    printed = run_code(f"""
        import mmap, pathlib
        import numpy as np
        from paddle_lite_mini import inference

        predictor = inference.create_predictor(inference.Config({str(classifier)!r}))
        largest = np.ones((2, 3, 100, 100), "float32")

        def size_after(images):
            for image in images:
                predictor.get_input_handle("image").copy_from_cpu(image)
                predictor.run()
            return int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

        shapes = np.random.default_rng(0).integers(3, 101, (4000, 2))
        before = size_after([largest] * 3)
        print(size_after(largest[..., :height, :width] for height, width in shapes) - before)
    """)
    assert int(printed) < 4e6


def test_ctrl_c_stops_an_endless_while():
    """The model counts the halvings that bring x down to 1."""
    halvings = paddle.jit.load(SAVED / "halvings")
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        halvings([float("inf")])
    assert halvings([1000.0]).tolist() == [10]
