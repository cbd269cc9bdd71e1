"""An einsum as a series of our own sums and matrix products."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .._core import Tensor, matmul

# A letter, or for an axis of "...", its distance from their end.
Label = str | int
Term = tuple[Tensor, list[Label]]


def _labels(text: str, rank: int) -> list[Label]:
    before, dots, after = text.partition("...")
    return [*before, *range(rank - len(before) - len(after) if dots else 0, 0, -1), *after]


def _term(tensor: Tensor, labels: list[Label], sizes: dict[Label, int]) -> Term:
    """With the diagonal of any repeated label, and with axes of size 1 broadcast."""
    for axis, label in enumerate(labels):
        if (first := labels.index(label)) < axis:
            others = [each for at, each in enumerate(labels) if at not in (first, axis)]
            return _term(tensor.diagonal(0, first, axis), [*others, label], sizes)
    return tensor.broadcast_to([sizes[label] for label in labels]), labels


def _keeping(term: Term, wanted: set[Label]) -> Term:
    tensor, labels = term
    others = [axis for axis, label in enumerate(labels) if label not in wanted]
    return tensor.sum(others) if others else tensor, [label for label in labels if label in wanted]


def _multiply(left: Term, right: Term, wanted: set[Label], sizes: dict[Label, int]) -> Term:
    (a, in_a), (b, in_b) = (
        _keeping(left, wanted | {*right[1]}),
        _keeping(right, wanted | {*left[1]}),
    )
    batch = [label for label in in_a if label in in_b and label in wanted]
    inner = [label for label in in_a if label in in_b and label not in wanted]
    rows = [label for label in in_a if label not in in_b]
    columns = [label for label in in_b if label not in in_a]

    def matrices(tensor: Tensor, labels: list[Label], *groups: list[Label]) -> Tensor:
        ordered = tensor.transpose([labels.index(label) for group in groups for label in group])
        return ordered.reshape([math.prod(sizes[label] for label in group) for group in groups])

    a, b = matrices(a, in_a, batch, rows, inner), matrices(b, in_b, batch, inner, columns)
    kept = batch + rows + columns
    return (matmul(a, b) if inner else a * b).reshape([sizes[label] for label in kept]), kept


def contract(equation: str, tensors: Sequence[Tensor]) -> Tensor:
    """For float or complex tensors that are not empty. NumPy checks and orders the work."""
    arrays = [np.broadcast_to(0, tensor.shape) for tensor in tensors]
    path = np.einsum_path(equation, *arrays)[0][1:]
    inputs, arrow, output = equation.replace(" ", "").partition("->")
    labels = [_labels(text, a.ndim) for text, a in zip(inputs.split(","), arrays, strict=True)]
    sizes: dict[Label, int] = {}
    for own, array in zip(labels, arrays, strict=True):
        sizes |= {a: max(n, sizes.get(a, 1)) for a, n in zip(own, array.shape, strict=True)}
    if not arrow:
        output = "..." + "".join(sorted(c for c in inputs if c.isalpha() and inputs.count(c) == 1))
    dotted = sum(isinstance(label, int) for label in sizes)
    final = _labels(output, len(output.replace("...", "")) + dotted)
    if len({*final}) < len(final) or (dotted and "..." not in output):
        raise ValueError(f"the output of {equation!r} repeats a label or lacks '...'")

    terms = [_term(tensor, own, sizes) for tensor, own in zip(tensors, labels, strict=True)]
    for positions in path:
        chosen = [terms.pop(position) for position in sorted(positions, reverse=True)]
        term = chosen.pop()
        while chosen:
            other = chosen.pop()
            wanted = {*final, *(label for rest in terms + chosen for label in rest[1])}
            term = _multiply(term, other, wanted, sizes)
        terms.append(term)
    tensor, kept = _keeping(terms[0], {*final})
    result = tensor.transpose([kept.index(label) for label in final])
    return result.clone() if len(tensors) == 1 else result.contiguous()
