"""Loading takes little more memory than the tensors themselves."""

import numpy as np
import pytest
from processes import run_code

import paddle_lite_mini as paddle

FORMS = {
    "protocol 4": lambda array, path: paddle.save({"w": array}, path),
    "protocol 2": lambda array, path: paddle.save({"w": array}, path, protocol=2),
    "column-major": lambda array, path: paddle.save({"w": array.T}, path),
    "safetensors": lambda array, path: paddle.save({"w": array}, path, safetensors=True),
}


@pytest.mark.parametrize("size", [200 * 10**6, pytest.param(10**9, marks=pytest.mark.huge)])
@pytest.mark.parametrize("form", FORMS)
def test_peak_memory(form, size, tmp_path):
    path = tmp_path / "large"
    FORMS[form](np.ones((size // 4000, 1000), np.float32), path)
    printed = run_code(f"""
        import re
        from paddle_lite_mini import load

        def peak():
            return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])

        before = peak()
        weights = load({str(path)!r})["w"]
        print(peak() - before, weights[-1, -1].item())
    """)
    path.unlink()
    growth, last = map(float, printed.split())
    assert last == 1 and 0.9 * size < growth < 1.25 * size
