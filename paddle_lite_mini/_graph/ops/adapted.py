"""Ops that need more than a row of functions.py to meet the package's functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle_lite_mini as paddle

from ..._core import Tensor
from .builder import CPU, computes, item, listed
from .functions import offered

_ANY_AXIS = 9  # as `cross` has it


def _axes(axis: Any) -> list[int] | None:
    return listed(axis) or None


@computes("einsum")
def einsum(x: list[Tensor], equation: str) -> Tensor:
    return paddle.einsum(equation, *x)


@computes("eye")
def eye(num_rows: Any, num_columns: Any = -1, dtype: str = "float32") -> Tensor:
    columns = item(num_columns)
    return paddle.eye(int(item(num_rows)), None if columns < 0 else int(columns), dtype, device=CPU)


@computes("cross")
def cross(x: Tensor, y: Tensor, axis: int = _ANY_AXIS) -> Any:
    return offered("cross")(x, y, x.shape.index(3) if axis == _ANY_AXIS else axis)


@computes("fill_diagonal")
def fill_diagonal(x: Tensor, value: float = 0, offset: int = 0, wrap: bool = False) -> Any:
    return offered("Tensor.fill_diagonal_")(x.clone(), value, offset, wrap)


@computes("as_strided")
def as_strided(x: Tensor, dims: list[int], stride: list[int], offset: int = 0) -> Tensor:
    return paddle.as_strided(x.reshape([-1]).clone(), dims, stride, offset)


@computes("view_dtype")
def view_dtype(x: Tensor, dtype: str) -> Tensor:
    return x.contiguous().view(dtype)


@computes("repeat_interleave", "repeat_interleave_with_tensor_index")
def repeat_interleave(x: Tensor, repeats: Any, axis: int = 0) -> Tensor:
    return paddle.repeat_interleave(x, repeats, axis)


@computes("index_add")
def index_add(x: Tensor, index: Tensor, add_value: Tensor, axis: int = 0) -> Any:
    return offered("index_add")(x, index, axis, add_value)


@computes("put_along_axis")
def put_along_axis(
    x: Tensor,
    indices: Tensor,
    values: Tensor,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
) -> Tensor:
    return paddle.put_along_axis(x, indices, values, axis, reduce, include_self, broadcast=False)


@computes("argsort")
def argsort(x: Tensor, axis: int = -1, descending: bool = False) -> tuple[Tensor, Tensor]:
    order = paddle.argsort(x, axis, descending, stable=True)
    return x.take_along_axis(order, axis) if x.ndim else x, order


@computes("unique")
def unique(x: Tensor, axis: Sequence[int] = (), dtype: str = "int64") -> Any:
    return paddle.unique(x, True, True, True, axis[0] if axis else None, dtype)


@computes("unique_consecutive")
def unique_consecutive(x: Tensor, axis: Sequence[int] = (), dtype: str = "int64") -> Any:
    return offered("unique_consecutive")(x, True, True, axis[0] if axis else None, dtype)


def _middle(name: str) -> Any:
    def compute(x: Tensor, axis: Any = (), keepdim: bool = True, mode: str = "avg") -> Any:
        axes = _axes(axis)
        return offered(name)(x, axes[0] if axes and len(axes) == 1 else axes, keepdim, mode)

    return compute


computes("median")(_middle("median"))
computes("nanmedian")(_middle("nanmedian"))


@computes("logcumsumexp")
def logcumsumexp(x: Tensor, axis: int = -1, flatten: bool = False) -> Any:
    return offered("logcumsumexp")(x, None if flatten else axis)


@computes("lu")
def lu(x: Tensor, pivot: bool = True) -> Any:
    return offered("linalg.lu")(x, pivot, get_infos=True)


@computes("matrix_rank")
def matrix_rank(
    x: Tensor, tol: Any = 0, use_default_tol: bool = True, hermitian: bool = False
) -> Any:
    return offered("linalg.matrix_rank")(x, None if use_default_tol else tol, hermitian)


def _norm(normalization: str) -> str:
    return normalization if normalization in ("forward", "ortho") else "backward"


@computes("fft_c2c")
def fft_c2c(x: Tensor, axes: list[int], normalization: str, forward: bool) -> Any:
    return offered("fft.fftn" if forward else "fft.ifftn")(x, None, axes, _norm(normalization))


@computes("fft_r2c")
def fft_r2c(x: Tensor, axes: list[int], normalization: str, forward: bool, onesided: bool) -> Any:
    if not onesided:
        return fft_c2c(x, axes, normalization, forward)
    return offered("fft.rfftn" if forward else "fft.ihfftn")(x, None, axes, _norm(normalization))


@computes("fft_c2r")
def fft_c2r(
    x: Tensor, axes: list[int], normalization: str, forward: bool, last_dim_size: int = 0
) -> Any:
    sizes = [*(x.shape[axis] for axis in axes[:-1]), last_dim_size] if last_dim_size else None
    return offered("fft.hfftn" if forward else "fft.irfftn")(x, sizes, axes, _norm(normalization))


@computes("stft")
def stft(
    x: Tensor, window: Tensor, n_fft: int, hop_length: int, normalized: bool, onesided: bool
) -> Any:
    options = {"center": False, "normalized": normalized, "onesided": onesided}
    return offered("signal.stft")(x, n_fft, hop_length, window=window, **options)


def _fractional_pooling(name: str) -> Any:
    return lambda x, output_size, kernel_size=(), random_u=0: offered(f"nn.functional.{name}")(
        x, output_size, kernel_size if any(kernel_size) else None, random_u or None, True
    )


for _name in ("fractional_max_pool2d", "fractional_max_pool3d"):
    computes(_name)(_fractional_pooling(_name))


@computes("bce_loss")
def bce_loss(x: Tensor, label: Tensor) -> Any:
    return offered("nn.functional.binary_cross_entropy")(x, label, reduction="none")


@computes("huber_loss")
def huber_loss(x: Tensor, label: Tensor, delta: float) -> Any:
    return offered("nn.functional.smooth_l1_loss")(x, label, "none", delta)


@computes("sigmoid_cross_entropy_with_logits")
def sigmoid_cross_entropy(
    x: Tensor,
    label: Tensor,
    pos_weight: Tensor | None = None,
    normalize: bool = False,
    ignore_index: int = -100,
) -> Tensor:
    losses = offered("nn.functional.binary_cross_entropy_with_logits")(
        x, label, reduction="none", pos_weight=pos_weight
    )
    counts = label != ignore_index
    losses = paddle.where(counts, losses, 0.0)
    return losses / counts.sum().astype(x.dtype).clip(min=1e-5) if normalize else losses


@computes("cross_entropy_with_softmax")
def cross_entropy(
    x: Tensor,
    label: Tensor,
    soft_label: bool = False,
    use_softmax: bool = True,
    ignore_index: int = -100,
    axis: int = -1,
) -> tuple[Tensor, Tensor]:
    losses, shares = offered("nn.functional.softmax_with_cross_entropy")(
        x if use_softmax else x.log(), label, soft_label, ignore_index, True, True, axis
    )
    return shares, losses
