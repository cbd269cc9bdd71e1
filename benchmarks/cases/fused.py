"""Chains of ops, which we run through `fuse`, numexpr in its own way and the rest eagerly."""

import numpy as np

from benchmarks.case import SMALL_SIZE, Array, Case, Data, same

SIZES = ("1M", "16M")
CHAIN = "(x * column + row) * y + x"  # the everyday group has it without fuse
GELU = "0.5 * x * (1 + {tanh}(0.7978845608 * (x + 0.044715 * x * x * x)))"


def image(data: Data) -> dict[str, Array]:
    return {
        "image": data.integers(0, 256, data.rows, data.columns // 3, 3, dtype="uint8"),
        "mean": np.array([0.485, 0.456, 0.406], "float32"),
        "std": np.array([0.229, 0.224, 0.225], "float32"),
    }


def chain(data: Data) -> dict[str, Array]:
    return {
        "x": data.floats(),
        "y": data.floats(seed=1),
        "column": data.floats(data.rows, 1),
        "row": data.floats(data.columns),
    }


def numexpr(expression: str, **constants: float) -> dict[str, str]:
    """numexpr reads a literal as float64, which would slow it; these constants are float32."""
    scalars = ", ".join(f"{name!r}: float32.type({value})" for name, value in constants.items())
    return {"numexpr": f"numexpr.evaluate({expression!r}, inputs | {{{scalars}}})"}


CASES = [
    Case(
        "image normalisation",
        image,
        numpy="(image.astype('float32') / 255 - mean) / std",
        torch=("(image / 255 - mean) / std", "image.float().div_(255).sub_(mean).div_(std)"),
        paddle="(image.astype('float32') / 255 - mean) / std",
        others=numexpr("(image / top - mean) / std", top=255),
        fuse=True,
        tolerance=1e-5,
        sizes=SIZES,
    ),
    Case(
        "GELU written out",
        lambda data: {"x": data.floats()},
        numpy=GELU.format(tanh="np.tanh"),
        torch=GELU.format(tanh="torch.tanh"),
        paddle=GELU.format(tanh="paddle.tanh"),
        others=numexpr(
            "a * x * (1 + tanh(b * (x + c * x * x * x)))", a=0.5, b=0.7978845608, c=0.044715
        ),
        fuse=True,
        tolerance=1e-5,
        sizes=SIZES,
    ),
    same(
        CHAIN,
        chain,
        CHAIN,
        others=numexpr(CHAIN),
        fuse=True,
        tolerance=1e-5,
        sizes=(SMALL_SIZE, *SIZES),
    ),
]
