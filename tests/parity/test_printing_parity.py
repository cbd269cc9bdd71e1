"""Tensors print as Paddle prints them."""

import numpy as np
import paddle as real
import pytest
from arrays import DTYPES, sample

import paddle_lite_mini as mini

SHAPES = [(), (1,), (45,), (3, 30), (2, 3, 4), (2, 1, 2, 9), (1001,), (7, 12, 13), (0,), (2, 0, 3)]
DEFAULTS = {"precision": 8, "threshold": 1000, "edgeitems": 3, "sci_mode": False, "linewidth": 80}


@pytest.fixture(
    params=[
        {},
        {"precision": 2, "linewidth": 41},
        {"sci_mode": True, "precision": 3},
        {"threshold": 5, "edgeitems": 1, "linewidth": 20},
    ],
    ids=str,
)
def options(request):
    for library in (real, mini):
        library.set_printoptions(**request.param)
    yield
    for library in (real, mini):
        library.set_printoptions(**DEFAULTS)


@pytest.mark.usefixtures("options")
@pytest.mark.parametrize("dtype", DTYPES)
def test_random_values(dtype):
    for shape in SHAPES:
        ours = mini.to_tensor(sample(dtype, shape))
        assert repr(ours) == repr(real.from_dlpack(ours))


@pytest.mark.usefixtures("options")
@pytest.mark.parametrize(
    "values", [[np.nan, np.inf, -np.inf, -0.0, 1.5], [-0.0, 1.0], [1e-9, 1e20, -1.0], [-1j, 1j]]
)
def test_special_values(values):
    assert repr(mini.to_tensor(values)) == repr(real.to_tensor(values))


def test_a_negative_zero_imaginary_part_differs():
    assert "+-0.00000000j" in repr(real.to_tensor([complex(1, -0.0)]))
    assert "1.00000000-0.00000000j" in repr(mini.to_tensor([complex(1, -0.0)]))
