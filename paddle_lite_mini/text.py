"""Viterbi decoding, with which taggers end."""

import numpy as np

from ._core import Tensor, to_tensor
from ._support import not_offered as _not_offered
from ._support.host import host_values
from ._support.operation import operation
from ._support.parsing import checked
from .nn import Layer

__all__ = ["ViterbiDecoder", "viterbi_decode"]
__getattr__ = _not_offered.missing_name_hook(__name__)


@operation
def viterbi_decode(
    potentials: Tensor,
    transition_params: Tensor,
    lengths: Tensor,
    include_bos_eos_tag: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Each sequence's best score and its tags, padded with 0, from scores [batch, length, tags].

    With `include_bos_eos_tag`, the last row of the transitions scores a first tag, and the row
    before it a last tag.
    """
    emissions = host_values(checked(potentials, "potentials"))
    transitions = host_values(checked(transition_params, "transition_params"))
    counts = host_values(checked(lengths, "lengths"))
    tags = emissions.shape[2:]
    if len(tags) != 1 or transitions.shape != tags * 2 or counts.shape != emissions.shape[:1]:
        shapes = f"{potentials.shape}, {transition_params.shape} and {lengths.shape}"
        raise ValueError(f"shapes {shapes} do not suit")
    if not np.all((counts >= 1) & (counts <= emissions.shape[1])):
        raise ValueError(f"lengths must be from 1 to {emissions.shape[1]}")
    first, last = (transitions[-1], transitions[-2]) if include_bos_eos_tag else (0, 0)
    scores, paths = np.zeros(len(counts)), np.zeros((len(counts), counts.max(initial=0)), "int64")
    for row, count in enumerate(counts):
        best, origins = emissions[row, 0] + first, []
        for emission in emissions[row, 1:count]:
            candidates = best[:, None] + transitions
            origins.append(candidates.argmax(0))
            best = candidates.max(0) + emission
        scores[row], paths[row, count - 1] = (best + last).max(), (best + last).argmax()
        for step in reversed(range(count - 1)):
            paths[row, step] = origins[step][paths[row, step + 1]]
    return to_tensor(scores, potentials.dtype), to_tensor(paths)


class ViterbiDecoder(Layer):
    """`viterbi_decode` with these transitions."""

    def __init__(
        self, transitions: Tensor, include_bos_eos_tag: bool = True, name: str | None = None
    ) -> None:
        super().__init__()
        self.transitions, self.include_bos_eos_tag = transitions, include_bos_eos_tag
        self.name = name

    def forward(self, potentials: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        return viterbi_decode(potentials, self.transitions, lengths, self.include_bos_eos_tag)
