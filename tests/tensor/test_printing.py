"""The printed form. tests/parity/test_printing_parity.py holds it against Paddle's."""

import numpy as np
import pytest
from arrays import DTYPES, LAYOUTS, sample, share, tensor
from processes import run_code

import paddle_lite_mini as paddle

pytestmark = pytest.mark.usefixtures("print_options")


def values(t):
    return repr(t).partition("\n")[2].strip().removesuffix(")")


def test_header_and_alignment():
    t = paddle.to_tensor([[1.5, -2.0], [0.25, 300.0]], stop_gradient=False)
    assert repr(t) == str(t)
    assert repr(t).splitlines() == [
        "Tensor(shape=[2, 2], dtype=float32, place=Place(cpu), stop_gradient=False,",
        "       [[1.50000000, -2.       ],",
        "        [0.25000000,  300.     ]])",
    ]


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (7, "7"),
        (-1.5, "-1.50000000"),
        ([True, False], "[True , False]"),
        ([2**63 - 1], "[9223372036854775807]"),
        ([np.nan, np.inf, -np.inf], "[ nan ,  inf., -inf.]"),
        (3.5 - 1j, "(3.50000000-1.00000000j)"),
        (complex(0, -0.0), "(0.00000000-0.00000000j)"),
        (np.zeros(0), "[]"),
        (np.zeros((0, 2)), "[]"),
        (np.zeros((2, 0)), "[[],\n        []]"),
        (np.arange(2000), "[0   , 1   , 2   , ..., 1997, 1998, 1999]"),
    ],
)
def test_values(data, text):
    assert values(paddle.to_tensor(data)) == text


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(3, 4), (40, 50)])
def test_layout_in_memory_does_not_show(dtype, shape):
    array = sample(dtype, shape)
    assert len({repr(tensor(array, layout)) for layout in LAYOUTS}) == 1


def test_narrow_floats_print_without_ml_dtypes():
    printed = run_code("""
        import sys
        sys.modules["ml_dtypes"] = None
        import paddle_lite_mini as paddle
        for dtype in ("bfloat16", "float8_e4m3fn", "float8_e5m2"):
            print(repr(paddle.to_tensor(3.3).cast(dtype)).split()[-1])
    """)
    assert printed.split() == ["3.29687500)", "3.25000000)", "3.50000000)"]


@pytest.mark.parametrize("shape", [(10**6, 10**6), (10**12, 0)])
def test_only_the_edges_of_a_huge_tensor_are_read(shape):
    t = share(np.broadcast_to(np.ones((), "bfloat16"), shape))
    assert len(values(t).splitlines()) == 7


def test_options():
    t = paddle.to_tensor([1.0, 2.555, 3.0, 4.0, 5.0])
    paddle.set_printoptions(precision=1, threshold=4, edgeitems=2)
    assert values(t) == "[1. , 2.6, ..., 4. , 5. ]"
    paddle.set_printoptions(sci_mode=True, linewidth=36)
    assert values(t) == "[1.0e+00, 2.6e+00, ...,\n        4.0e+00, 5.0e+00]"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"edgeitems": -1}, ValueError),
        ({"linewidth": 1.5}, TypeError),
        ({"sci_mode": "y"}, TypeError),
    ],
)
def test_a_bad_option_changes_none(options, error):
    with pytest.raises(error, match=f"set_printoptions: {next(iter(options))}"):
        paddle.set_printoptions(precision=1, **options)
    assert values(paddle.to_tensor(0.5)) == "0.50000000"
