"""The probability distributions that models draw from."""

import math
from collections.abc import Sequence
from typing import Any

from . import _core
from ._core import Tensor, rand, randn
from ._functions.random import multinomial, uniform
from ._support import not_offered as _not_offered
from .nn.functional import log_softmax, softmax

__all__ = ["Categorical", "Distribution", "Gumbel", "Normal", "Uniform", "kl_divergence"]
__getattr__ = _not_offered.missing_name_hook(__name__)

_EULER_GAMMA = 0.5772156649015329


def _parameters(*values: Any) -> list[Tensor]:
    """Float tensors of one shape and dtype."""
    tensors = [each if isinstance(each, Tensor) else _core.to_tensor(each) for each in values]
    floats = [each if each.is_floating_point() else each.cast("float32") for each in tensors]
    like = sum(floats[1:], floats[0])
    return [each.astype(like.dtype).expand_as(like) for each in floats]


class Distribution:
    """A batch of independent distributions."""

    def __init__(self, batch_shape: Sequence[int] = (), event_shape: Sequence[int] = ()) -> None:
        self.batch_shape, self.event_shape = tuple(batch_shape), tuple(event_shape)

    def rsample(self, shape: Sequence[int] = ()) -> Tensor:
        """Draws of shape `[*shape, *batch_shape]`."""
        raise NotImplementedError(f"{type(self).__name__} does not define rsample")

    def sample(self, shape: Sequence[int] = ()) -> Tensor:
        """The same as `rsample`, there being no gradients."""
        return self.rsample(shape)

    def log_prob(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define log_prob")

    def prob(self, value: Tensor) -> Tensor:
        return self.log_prob(value).exp()

    def probs(self, value: Tensor) -> Tensor:
        return self.prob(value)

    def kl_divergence(self, other: Any) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define kl_divergence")


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """The Kullback-Leibler divergence of p from q, which are of one kind."""
    if type(p) is not type(q):
        raise NotImplementedError(
            f"kl_divergence: {type(p).__name__} and {type(q).__name__} differ"
        )
    return p.kl_divergence(q)


class Normal(Distribution):
    """Of mean `loc` and standard deviation `scale`."""

    def __init__(self, loc: Any, scale: Any, name: str | None = None) -> None:
        self.loc, self.scale = _parameters(loc, scale)
        self.mean, self.variance = self.loc, self.scale.square()
        super().__init__(self.loc.shape)

    def rsample(self, shape: Sequence[int] = ()) -> Tensor:
        return self.loc + self.scale * randn([*shape, *self.batch_shape], self.loc.dtype)

    def sample(self, shape: Sequence[int] = (), seed: int = 0) -> Tensor:
        """A seed other than 0 is used for this call alone."""
        if seed == 0:
            return self.rsample(shape)
        even = uniform([*shape, *self.batch_shape], "float64", -1, 1, seed)
        return self.loc + self.scale * (math.sqrt(2) * _core.erfinv(even)).astype(self.loc.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        standard = (value - self.loc) / self.scale
        return -0.5 * (standard.square() + math.log(math.tau)) - self.scale.log()

    def entropy(self) -> Tensor:
        return self.scale.log() + 0.5 * (1 + math.log(math.tau))

    def kl_divergence(self, other: "Normal") -> Tensor:
        ratio, gap = self.variance / other.variance, (self.loc - other.loc) / other.scale
        return 0.5 * (ratio + gap.square() - 1 - ratio.log())


class Uniform(Distribution):
    """Even between `low` and `high`."""

    def __init__(self, low: Any, high: Any, name: str | None = None) -> None:
        self.low, self.high = _parameters(low, high)
        super().__init__(self.low.shape)

    def rsample(self, shape: Sequence[int] = ()) -> Tensor:
        return self.sample(shape)

    def sample(self, shape: Sequence[int] = (), seed: int = 0) -> Tensor:
        """A seed other than 0 is used for this call alone."""
        even = uniform([*shape, *self.batch_shape], self.low.dtype, seed=seed)
        return self.low.lerp(self.high, even)

    def log_prob(self, value: Tensor) -> Tensor:
        inside = (self.low < value) & (value < self.high)
        return inside.cast(self.low.dtype).log() - self.entropy()

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()


class Gumbel(Distribution):
    """The distribution of a maximum, with mode `loc`."""

    def __init__(self, loc: Any, scale: Any) -> None:
        self.loc, self.scale = _parameters(loc, scale)
        self.mean = self.loc + self.scale * _EULER_GAMMA
        self.stddev = self.scale * (math.pi / math.sqrt(6))
        self.variance = self.stddev.square()
        super().__init__(self.loc.shape)

    def rsample(self, shape: Sequence[int] = ()) -> Tensor:
        even = rand([*shape, *self.batch_shape], "float64").clip(min=1e-300)
        return self.loc - self.scale * (-even.log()).log().astype(self.loc.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        below = (self.loc - value) / self.scale
        return below - below.exp() - self.scale.log()

    def cdf(self, value: Tensor) -> Tensor:
        return (-((self.loc - value) / self.scale).exp()).exp()

    def entropy(self) -> Tensor:
        return self.scale.log() + (1 + _EULER_GAMMA)


class Categorical(Distribution):
    """Over the classes of the last axis.

    As in Paddle, `probs` and `log_prob` read `logits` as weights, and the rest take its softmax.
    """

    def __init__(self, logits: Any, name: str | None = None) -> None:
        (self.logits,) = _parameters(logits)
        super().__init__(self.logits.shape[:-1])

    def sample(self, shape: Sequence[int] = ()) -> Tensor:
        rows = softmax(self.logits).reshape([-1, self.logits.shape[-1]])
        draws: Tensor = multinomial(rows, math.prod(shape), True)
        return draws.T.reshape([*shape, *self.batch_shape])

    def probs(self, value: Tensor) -> Tensor:
        shares = self.logits / self.logits.sum(-1, keepdim=True)
        if shares.ndim == 1 or value.ndim == 1:
            return shares[..., value]
        return shares.take_along_axis(value, -1)

    def log_prob(self, value: Tensor) -> Tensor:
        return self.probs(value).log()

    def entropy(self) -> Tensor:
        return -(softmax(self.logits) * log_softmax(self.logits)).sum(-1)

    def kl_divergence(self, other: "Categorical") -> Tensor:
        gaps = log_softmax(self.logits) - log_softmax(other.logits)
        return (softmax(self.logits) * gaps).sum(-1, keepdim=True)
