"""The layers of networks, in float32, at shapes from real models and at odd ones."""

import math
from functools import partial
from typing import Any

from benchmarks import references
from benchmarks.case import OWN_SIZE, Array, Case, Data

Shape = tuple[int, ...]

layer = partial(Case, tolerance=1e-3, sizes=(OWN_SIZE,))


def text(shape: Shape) -> str:
    return "x".join(map(str, shape))


def weights(data: Data, shape: Shape, summed: int) -> Array:
    """Scaled as trained ones are, so that a sum over `summed` of them stays near its inputs."""
    return data.floats(*shape, seed=1) / (4 * summed**0.5)


def product(name: str, left: Shape, right: Shape) -> Case:
    return layer(
        f"product, {name}: {text(left)} @ {text(right)}",
        lambda data: {"x": data.floats(*left), "y": weights(data, right, left[-1])},
        numpy="x @ y",
        torch="x @ y",
        paddle="x @ y",
    )


def transposed_product(rows: int, depth: int, columns: int) -> Case:
    return layer(
        f"product, transposed: {rows}x{depth} @ {columns}x{depth}.T",
        lambda data: {"x": data.floats(rows, depth), "y": weights(data, (columns, depth), depth)},
        numpy="x @ y.T",
        torch="F.linear(x, y)",
        paddle="paddle.matmul(x, y, transpose_y=True)",
    )


def linear(rows: int, depth: int, columns: int, dtype: str = "float32") -> Case:
    def inputs(data: Data) -> dict[str, Array]:
        weight = weights(data, (depth, columns), depth)
        arrays = {"x": data.floats(rows, depth), "weight": weight, "bias": data.floats(columns)}
        return {name: array.astype(dtype) for name, array in arrays.items()}

    def expected(x: Array, weight: Array, bias: Array) -> Array:
        return (x.astype("float32") @ weight.astype("float32") + bias).astype(dtype)

    return layer(
        f"linear, {dtype}: {rows}x{depth} to {columns}",
        inputs,
        numpy="x @ weight + bias" if dtype == "float32" else (),
        torch=("F.linear(x, rows, bias)", "torch.addmm(bias, x, weight)"),
        paddle="F.linear(x, weight, bias)",
        setup={"torch": "rows = weight.T.contiguous()"},
        expected=expected,
        tolerance=1e-3 if dtype == "float32" else 3e-2,
    )


def convolution(name: str, shape: Shape, outputs: int, size: int, **options: int) -> Case:
    axes = len(shape) - 2
    filters = (outputs, shape[1] // options.get("groups", 1), *[size] * axes)
    options = {"padding": size // 2 * options.get("dilation", 1)} | options
    call = f"F.conv{axes}d(x, weight, bias, {', '.join(f'{k}={v}' for k, v in options.items())})"
    return layer(
        f"conv, {name}: {text(shape)} to {outputs}",
        lambda data: {
            "x": data.floats(*shape),
            "weight": weights(data, filters, math.prod(filters[1:])),
            "bias": data.floats(outputs),
        },
        numpy=(),
        torch=call,
        paddle=call,
        expected=partial(references.convolve, **options),
    )


def depthwise(shape: Shape, size: int, stride: int) -> Case:
    name = f"depthwise {size}x{size}/{stride}"
    return convolution(name, shape, shape[1], size, stride=stride, groups=shape[1])


def transposed_convolution(shape: Shape, outputs: int) -> Case:
    return layer(
        f"conv, transposed 4x4/2: {text(shape)} to {outputs}",
        lambda data: {
            "x": data.floats(*shape),
            "weight": weights(data, (shape[1], outputs, 4, 4), 4 * shape[1]),
            "bias": data.floats(outputs),
        },
        numpy=(),
        torch="F.conv_transpose2d(x, weight, bias, stride=2, padding=1)",
        paddle="F.conv2d_transpose(x, weight, bias, stride=2, padding=1)",
        expected=partial(references.convolve_transposed, stride=2, padding=1),
    )


def on_images(name: str, shape: Shape, call: str, **options: Any) -> Case:
    spellings: dict[str, Any] = {"numpy": (), "torch": call, "paddle": call}
    return layer(
        f"{name}: {text(shape)}", lambda data: {"x": data.floats(*shape)}, **spellings | options
    )


def pool(kind: str, shape: Shape, size: int, stride: int, padding: int) -> Case:
    call = f"F.{kind}_pool2d(x, {size}, {stride}, {padding}"
    reference = references.max_pool if kind == "max" else references.mean_pool
    return on_images(
        f"pool, {kind} {size}x{size}/{stride}",
        shape,
        f"{call})",
        paddle=f"{call})" if kind == "max" else f"{call}, exclusive=False)",
        expected=lambda x: reference(x, size, stride, padding),
    )


def bilinear(shape: Shape, size: tuple[int, int]) -> Case:
    call = f"F.interpolate(x, {size}, mode='bilinear')"
    expected = partial(references.bilinear, size=size)
    return on_images(f"resize, bilinear to {text(size)}", shape, call, expected=expected)


def attention(length: int, heads: int, width: int, causal: bool) -> Case:
    shape = (1, length, heads, width)
    call = f"F.scaled_dot_product_attention(query, key, value, is_causal={causal})"
    return layer(
        f"attention, {'causal, ' * causal}{heads} heads of {width}: {length} tokens",
        lambda data: {
            name: data.floats(*shape, seed=seed) / 2
            for seed, name in enumerate(["query", "key", "value"])
        },
        numpy=(),
        torch=f"{call}.transpose(1, 2)",
        paddle=call,
        setup={"torch": "query, key, value = (x.transpose(1, 2) for x in inputs.values())"},
        expected=partial(references.attention, causal=causal),
    )


def recurrent(kind: str, layers: int, shape: Shape, hidden: int) -> Case:
    gates = hidden * (4 if kind == "LSTM" else 3)

    def inputs(data: Data) -> dict[str, Array]:
        shapes: list[Shape] = []
        for width in [shape[2], *[hidden] * (layers - 1)]:
            shapes += [(gates, width), (gates, hidden), (gates,), (gates,)]
        parameters = {f"p{i}": weights(data, shape, hidden) for i, shape in enumerate(shapes)}
        return {"x": data.floats(*shape)} | parameters

    sizes = f"{shape[2]}, {hidden}, {layers}"
    load = "net.eval()\nfor i, p in enumerate(net.parameters()): p.{}(inputs[f'p{{i}}'])"
    return layer(
        f"{kind}, {layers} of {hidden}: {text(shape)}",
        inputs,
        numpy=(),
        torch="net(x)[0]",
        paddle="net(x)[0]",
        setup={
            "torch": f"net = torch.nn.{kind}({sizes}, batch_first=True)\n{load.format('copy_')}",
            "paddle": f"net = paddle.nn.{kind}({sizes})\n{load.format('set_value')}",
        },
        expected=lambda **arrays: references.recurrent(kind, *arrays.values()),
    )


CASES = [
    product("large", (1024, 1024), (1024, 1024)),
    product("odd", (331, 773), (773, 517)),
    product("feed-forward", (96, 384), (384, 1536)),
    product("one row", (1, 2048), (2048, 1000)),
    product("small", (23, 37), (37, 29)),
    product("batched", (12, 128, 64), (12, 64, 128)),
    transposed_product(197, 768, 768),
    linear(128, 1536, 384),
    linear(32, 768, 3072, "bfloat16"),
    convolution("3x3", (1, 64, 56, 56), 64, 3),
    convolution("3x3, deep", (1, 512, 7, 7), 512, 3),
    convolution("3x3, odd", (2, 37, 45, 61), 53, 3),
    convolution("1x1", (1, 256, 56, 56), 64, 1),
    convolution("1x1, deep", (1, 160, 7, 7), 960, 1),
    convolution("3x3/2", (1, 128, 56, 56), 128, 3, stride=2),
    convolution("stem 7x7/2", (1, 3, 224, 224), 64, 7, stride=2),
    convolution("stem 3x3/2", (1, 3, 321, 255), 16, 3, stride=2),
    depthwise((1, 72, 56, 56), 3, 1),
    depthwise((1, 64, 112, 112), 3, 2),
    depthwise((1, 120, 28, 28), 5, 1),
    depthwise((1, 672, 14, 14), 5, 2),
    convolution("3x3 in 32 groups", (1, 256, 28, 28), 256, 3, groups=32),
    convolution("3x3 dilated by 2", (1, 128, 33, 33), 128, 3, dilation=2),
    transposed_convolution((1, 128, 32, 24), 64),
    convolution("1-D of 7", (1, 32, 16000), 32, 7),
    convolution("3x3x3", (1, 16, 16, 28, 28), 32, 3),
    pool("max", (1, 64, 112, 112), 3, 2, 1),
    pool("max", (1, 128, 75, 101), 2, 2, 0),
    pool("max", (1, 256, 20, 20), 5, 1, 2),
    pool("avg", (1, 192, 35, 35), 3, 1, 1),
    on_images(
        "pool, global",
        (1, 2048, 7, 7),
        "F.adaptive_avg_pool2d(x, 1)",
        numpy="x.mean((2, 3), keepdims=True)",
    ),
    bilinear((1, 64, 64, 64), (128, 128)),
    bilinear((1, 3, 480, 640), (224, 299)),
    on_images(
        "resize, nearest doubling",
        (1, 256, 40, 40),
        "F.interpolate(x, scale_factor=2)",
        numpy="x.repeat(2, 3).repeat(2, 2)",
    ),
    attention(96, 12, 32, causal=False),
    attention(1024, 8, 64, causal=True),
    recurrent("LSTM", 2, (1, 80, 288), 96),
    recurrent("GRU", 1, (8, 50, 128), 256),
]
