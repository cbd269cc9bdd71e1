"""A table of a model's layers, with the shapes that pass through them."""

import collections
import contextlib
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ._core import Tensor, rand
from ._modes import no_grad
from .nn import Layer, LayerList, Sequential
from .nn.layer.rnn import RNNBase


class _Row(NamedTuple):
    layer: Layer
    input_shape: Any
    output_shape: Any


def _shapes(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_shapes(each) for each in value]
    return list(value.shape) if isinstance(value, Tensor) else None


def _elements(shapes: Any) -> int:
    if shapes and all(isinstance(size, int) for size in shapes):
        return int(math.prod(shapes))
    return sum(map(_elements, shapes or ()))


def _random_inputs(size: Any, dtypes: Iterator[Any]) -> Any:
    """A tensor for a shape or an InputSpec, and a list for a list of those."""
    shape = [size] if isinstance(size, int) else getattr(size, "shape", size)
    if any(
        isinstance(each, list | tuple) or (hasattr(each, "shape") and each.shape) for each in shape
    ):
        return [_random_inputs(each, dtypes) for each in shape]
    sizes = [1 if each in (None, -1) else each for each in shape]
    return rand(sizes).cast(next(dtypes, None) or getattr(size, "dtype", "float32"))


def _listed(net: Layer) -> Iterator[Layer]:
    """The layers that get a row: no containers, and a recurrent network as a whole."""
    for layer in () if isinstance(net, RNNBase) else net.children():
        if isinstance(layer, RNNBase) or not isinstance(layer, Sequential | LayerList):
            yield layer
        yield from _listed(layer)


def _trace(net: Layer, inputs: Any) -> list[_Row]:
    """Run the model in eval mode, and leave it as it was."""
    rows: dict[int, _Row] = {}

    def record(layer: Layer, arguments: Any, result: Any) -> None:
        rows[id(layer)] = _Row(layer, _shapes(arguments), _shapes(result))

    with contextlib.ExitStack() as undo, no_grad():
        for layer in net.sublayers(include_self=True):
            undo.callback(setattr, layer, "training", layer.training)
        for layer in list(_listed(net)) or [net]:
            undo.callback(layer.register_forward_post_hook(record).remove)
        net.eval()
        net(*inputs) if isinstance(inputs, list | tuple) else net(inputs)
    return list(rows.values())


def _count(parameters: Any) -> int:
    return sum(math.prod(each.shape) for each in parameters)


def _table(rows: list[_Row]) -> list[str]:
    seen: collections.Counter[str] = collections.Counter()
    cells = [["Layer (type)", "Input Shape", "Output Shape", "Param #"]]
    for layer, *shapes in rows:
        seen[kind := type(layer).__name__] += 1
        own = _count(layer.parameters(include_sublayers=isinstance(layer, RNNBase)))
        cells.append([f"{kind}-{seen[kind]}", *map(str, shapes), f"{own:,}"])
    widths = [max(map(len, column)) + 4 for column in zip(*cells, strict=True)]
    return ["".join(map(str.center, line, widths)) for line in cells]


def summary(
    net: Layer, input_size: Any = None, dtypes: Any = None, input: Any = None
) -> dict[str, int]:
    """Run `net` once, print each layer's shapes, and return the counts of its parameters.

    Args:
        net: The model.
        input_size: The shape or InputSpec of a random input, or a list of them. None or -1 is 1.
        dtypes: The dtype of those inputs, or a list of them.
        input: A tensor, or a list or dict of them, to use instead.
    """
    if not isinstance(net, Layer):
        raise TypeError(f"summary: net must be a Layer, not {type(net).__name__}")
    if input is None:
        if input_size is None:
            raise ValueError("summary: give input_size or input")
        each = dtypes if isinstance(dtypes, list | tuple) else itertools.repeat(dtypes)
        input = _random_inputs(input_size, iter(each))
    rows = _trace(net, input)
    parameters = net.parameters()
    total, trainable = _count(parameters), _count(each for each in parameters if each.trainable)
    given = list(input.values()) if isinstance(input, Mapping) else input
    megabytes = {
        "Input size": _elements(_shapes(given)) * 4 / 2**20,
        "Forward/backward pass size": sum(_elements(row.output_shape) for row in rows) * 8 / 2**20,
        "Params size": total * 4 / 2**20,
    }
    megabytes["Estimated Total Size"] = sum(megabytes.values())

    heading, *lines = _table(rows)
    thin, thick = "-" * len(heading), "=" * len(heading)
    print(thin, heading, thick, *lines, thick, sep="\n")
    print(f"Total params: {total:,}\nTrainable params: {trainable:,}")
    print(f"Non-trainable params: {total - trainable:,}\n{thin}")
    print(*(f"{title} (MB): {size:.2f}" for title, size in megabytes.items()), thin, sep="\n")
    return {"total_params": total, "trainable_params": trainable}
