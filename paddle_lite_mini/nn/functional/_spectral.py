"""Power iteration, for the layer and the hook that normalise a weight's spectrum."""

from ..._core import Tensor
from .norm import normalize


def spectrally_normalized(
    weight: Tensor, dim: int, u: Tensor, v: Tensor, steps: int, epsilon: float
) -> tuple[Tensor, Tensor, Tensor]:
    """The weight over its estimated norm as a matrix of rows along `dim`, and the new u and v."""
    matrix = weight.moveaxis(dim, 0).reshape([len(u), len(v)])
    for _ in range(steps):
        v = normalize(u @ matrix, axis=0, epsilon=epsilon)
        u = normalize(matrix @ v, axis=0, epsilon=epsilon)
    return weight / (u @ matrix @ v), u, v
