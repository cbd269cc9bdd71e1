"""Random sequences of ops, views and in-place writes, mirrored in NumPy.

Each tensor has a twin array. Twins share memory wherever their tensors should, so a write that
reaches too many views, or too few, shows as a difference.
"""

import os

import numpy as np
from arrays import assert_identical, sample
from hypothesis import settings, strategies as st
from hypothesis.extra import numpy as shapes
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

import paddle_lite_mini as paddle

DTYPES = st.sampled_from(["uint8", "int16", "int32", "int64"])  # NumPy fixes all their bits
SIDES = st.lists(st.sampled_from([1, 2, 3, 3, 5, 67]), min_size=1, max_size=3)
OPS = st.sampled_from(["add", "subtract", "multiply", "maximum", "bitwise_xor"])


class Twins(RuleBasedStateMachine):
    @initialize(dtype=DTYPES, shape=SIDES)
    def begin(self, dtype, shape):
        self.pairs = []
        self.create(dtype, shape)

    def keep(self, tensor, array):
        self.pairs = [*self.pairs[-7:], [tensor, np.asarray(array)]]

    def pick(self, data):
        return self.pairs[data.draw(st.integers(0, len(self.pairs) - 1))]

    def pick_operand(self, data, tensor, array):
        """A pair that broadcasts to the array. Often it overlaps that in memory."""
        others = [*self.pairs, [tensor.T, array.T]]
        if array.ndim and array.size:
            others += [[tensor[key], array[key]] for key in np.s_[::-1, :1]]
            others += [[tensor[..., -1:], array[..., -1:]]]
        fitting = [
            (other, twin)
            for other, twin in others
            if twin.dtype == array.dtype
            and twin.ndim <= array.ndim
            and all(a in (1, b) for a, b in zip(twin.shape[::-1], array.shape[::-1], strict=False))
        ]
        return fitting[-1 - data.draw(st.integers(0, len(fitting) - 1))]

    def pick_index(self, data, size):
        return np.array(data.draw(st.lists(st.integers(-size, size - 1), min_size=1, max_size=5)))

    @rule(dtype=DTYPES, shape=SIDES)
    def create(self, dtype, shape):
        array = sample(dtype, shape, seed=len(self.pairs))
        self.keep(paddle.to_tensor(array), array)

    @rule(data=st.data())
    def slice(self, data):
        tensor, array = self.pick(data)
        key = data.draw(shapes.basic_indices(array.shape, allow_newaxis=True, max_dims=5))
        key = key if isinstance(key, tuple) else (key,)
        self.keep(tensor[key], array[key if ... in key else (*key, ...)])

    @rule(data=st.data())
    def transpose(self, data):
        tensor, array = self.pick(data)
        order = data.draw(st.permutations(range(array.ndim)))
        self.keep(tensor.transpose(order), array.transpose(order))

    @rule(data=st.data())
    def flatten(self, data):
        tensor, array = self.pick(data)
        self.keep(tensor.flatten().clone(), array.flatten())

    @rule(data=st.data(), op=OPS)
    def apply(self, data, op):
        tensor, array = self.pick(data)
        other, twin = self.pick_operand(data, tensor, array)
        self.keep(getattr(paddle, op)(tensor, other), getattr(np, op)(array, twin))

    @rule(data=st.data(), op=OPS)
    def apply_in_place(self, data, op):
        tensor, array = self.pick(data)
        other, twin = self.pick_operand(data, tensor, array)
        getattr(paddle, op)(tensor, other, out=tensor)
        getattr(np, op)(array, twin.copy(), out=array)

    @rule(data=st.data())
    def assign(self, data):
        tensor, array = self.pick(data)
        other, twin = self.pick_operand(data, tensor, array)
        tensor[...], array[...] = other, twin.copy()

    @rule(data=st.data(), value=st.integers(0, 99))
    def fill_masked(self, data, value):
        tensor, array = self.pick(data)
        tensor[tensor > value] = array[array > value] = value

    @rule(data=st.data())
    def gather_then_scatter(self, data):
        tensor, array = self.pick(data)
        if array.ndim and array.size:
            axis = data.draw(st.integers(0, array.ndim - 1))
            index = self.pick_index(data, array.shape[axis])
            self.keep(tensor.gather(paddle.to_tensor(index), axis), array.take(index, axis))
            key = (slice(None),) * axis + (index,)
            tensor[key] = array[key] = len(index)

    @rule(data=st.data())
    def reduce(self, data):
        tensor, array = self.pick(data)
        if array.ndim:
            axis = data.draw(st.integers(0, array.ndim - 1))
            self.keep(tensor.sum(axis, "int64"), array.sum(axis, "int64"))

    @rule(data=st.data(), dtype=DTYPES)
    def convert_in_place(self, data, dtype):
        pair = self.pick(data)
        pair[0].to(dtype)
        pair[1] = pair[1].astype(dtype, copy=False)

    @invariant()
    def twins_agree(self):
        for tensor, array in self.pairs:
            assert_identical(tensor, array)


TestTwins = Twins.TestCase
TestTwins.settings = settings(
    max_examples=3000 if os.environ.get("THOROUGH") else 40, stateful_step_count=30
)
