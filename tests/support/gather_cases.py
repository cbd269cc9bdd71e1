"""Calls of every gather form, each with the result that NumPy gives, to run on any device."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from arrays import sample, tensor

import paddle_lite_mini as paddle

# Copies go by item size, so one dtype of each size reaches every loop.
ITEM_DTYPES = ("uint8", "bfloat16", "float32", "int64", "complex128")


class Gather(NamedTuple):
    """One way to call a form: on what shapes, and what bounds the index."""

    name: str
    source_shape: tuple
    index_shape: tuple
    bound: int | tuple  # gather_nd has one for each coordinate
    call: Callable  # given the library, the source and the index
    numpy: Callable

    def __str__(self):
        return f"{self.name} of {self.source_shape} by {self.index_shape}"

    def arrays(self, dtype="float32", index_dtype="int64"):
        """A source, and an index drawn from its whole range, negative half included."""
        bound = np.array(self.bound, "int64")
        index = np.random.default_rng(1).integers(-bound, bound, self.index_shape)
        return sample(dtype, self.source_shape), np.asarray(index).astype(index_dtype)

    def run(self, x, index, layouts=("contiguous", "contiguous"), place="cpu"):
        x, index = tensor(x, layouts[0], place), tensor(index, layouts[1], place)
        return self.call(paddle, x, index).numpy()

    def expected(self, x, index):
        return np.asarray(self.numpy(x, index), x.dtype)


def function(name, **options):
    return lambda library, x, index: getattr(library, name)(x, index, **options)


def gather(shape, index_shape, axis, name="gather"):
    return Gather(
        name,
        shape,
        index_shape,
        shape[axis],
        function(name, axis=axis),
        lambda x, index: x.take(index.ravel() if index.ndim else index, axis),
    )


def gather_nd(shape, index_shape):
    def numpy(x, index):
        selected = x[tuple(np.moveaxis(index, -1, 0))]
        return np.broadcast_to(selected, index_shape[:-1] + shape[index_shape[-1] :])

    return Gather(
        "gather_nd", shape, index_shape, shape[: index_shape[-1]], function("gather_nd"), numpy
    )


def index_sample(shape, count):
    def numpy(x, index):
        return np.take_along_axis(x, index, 1)

    return Gather(
        "index_sample", shape, (shape[0], count), shape[1], function("index_sample"), numpy
    )


def take(shape, index_shape):
    return Gather("take", shape, index_shape, int(np.prod(shape)), function("take"), np.take)


def take_along_axis(shape, index_shape, axis):
    return Gather(
        "take_along_axis",
        shape,
        index_shape,
        shape[axis],
        function("take_along_axis", axis=axis),
        lambda x, index: np.take_along_axis(x, index, axis),
    )


def embedding(shape, index_shape):
    return Gather(
        "embedding",
        shape,
        index_shape,
        shape[0],
        lambda library, weight, ids: library.nn.functional.embedding(ids, weight),
        lambda weight, ids: weight[ids],
    )


SMALL = [
    *(gather((5, 6, 7), (9,), axis) for axis in range(-3, 3)),
    *(gather((5, 6, 7), (), axis) for axis in range(3)),
    gather((5, 6), (9, 1), 1),
    gather((11,), (), 0),
    gather((11,), (37,), 0),
    gather((4, 3), (37,), 0),
    gather((5, 0), (3,), 0),
    gather((5, 6), (0,), 1),
    gather((2,) * 9, (3,), 4),
    *(gather((5, 6, 7), (9,), axis, "index_select") for axis in (0, 1, -1)),
    *(gather_nd((5, 6, 7), (3, 11, depth)) for depth in range(4)),
    gather_nd((5, 6, 7), (2,)),
    gather_nd((5, 6), (2,)),
    gather_nd((5, 6), (0, 2)),
    index_sample((5, 6), 19),
    index_sample((5, 6), 0),
    take((5, 6, 7), (3, 13)),
    take((5, 6), ()),
    *(take_along_axis((5, 6, 7), (5, 6, 7), axis) for axis in (0, 1, -1)),
    take_along_axis((5, 6), (5, 19), 1),
    take_along_axis((5, 6), (1, 3), 1),
    take_along_axis((5, 6), (3, 1), 0),
    take_along_axis((1, 6), (5, 3), 1),
    embedding((11, 5), (3, 7)),
    embedding((11, 5), ()),
    embedding((11, 5), (0,)),
]

LARGE = [
    gather((300, 517), (701,), 0),
    gather((300, 517), (701,), 1),
    gather((3, 70001), (5,), 0),
    gather((7, 301, 33), (911,), 1),
    gather((600011,), (200003,), 0),
    gather_nd((300, 517), (200003, 2)),
    gather_nd((30, 50, 17), (20003, 2)),
    index_sample((300, 517), 701),
    take((300, 517), (401, 503)),
    take_along_axis((300, 517), (401, 517), 0),
    take_along_axis((300, 517), (300, 701), 1),
    embedding((300, 129), (41, 53)),
]
