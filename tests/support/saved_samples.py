"""Where the sample files are, and what they hold."""

from pathlib import Path

from arrays import DTYPES, dtype_name

SAVED = Path(__file__).parents[1] / "saved"


def assert_is_the_sample(tensors, without=()):
    """One tensor of each dtype, under the dtype's name."""
    assert sorted(tensors) == sorted(dtype for dtype in DTYPES if dtype not in without)
    for dtype, t in tensors.items():
        expected = [[0, 1, 1], [1, 1, 1]] if dtype == "bool" else [[0, 1, 2], [3, 4, 5]]
        assert (dtype_name(t), t.tolist()) == (dtype, expected)


def doubling_hook(layer, inputs, output):
    """A layer in v1-holders.pickle holds this, under this module's name."""
    return output * 2
