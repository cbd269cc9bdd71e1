"""The functions of `signal`: cutting a signal into frames, and their Fourier transforms."""

from __future__ import annotations

import numpy as np

from .._core import Tensor
from .._support.host import as_array, as_tensor
from .._support.operation import method, operation
from .._support.parsing import Integer, as_count, as_floats, as_integer, checked
from . import fourier
from .views import unfold

_LEAST_OVERLAP = 1e-11  # of the squared windows, below which a sample cannot be recovered


def _is_first(axis: Integer) -> bool:
    if (axis := as_integer(axis, "axis")) not in (0, -1):
        raise ValueError(f"axis must be 0 or -1, not {axis}")
    return axis == 0


@operation
def frame(
    x: Tensor,
    frame_length: Integer,
    hop_length: Integer,
    axis: Integer = -1,
    name: str | None = None,
) -> Tensor:
    """The frames, as [..., frame_length, frames], or for axis 0, [frames, frame_length, ...]."""
    is_first, frames = _is_first(axis), unfold(x, axis, frame_length, hop_length)
    return (frames.moveaxis(-1, 1) if is_first else frames.mT).clone().contiguous()


@operation
def overlap_add(
    x: Tensor, hop_length: Integer, axis: Integer = -1, name: str | None = None
) -> Tensor:
    """The sum of frames, laid out as `frame` gives them, each hop_length after the one before."""
    if checked(x).ndim < 2 or x.size == 0 or (hop := as_count(hop_length, "hop_length")) == 0:
        raise ValueError(f"there must be frames in shape {x.shape}, and a hop_length above 0")
    frames = x.moveaxis([0, 1], [-2, -1]) if _is_first(axis) else x.mT
    *batch, count, length = frames.shape
    total = x.new_zeros([*batch, (count - 1) * hop + length])
    for start in range(0, length, hop):  # these pieces of the frames do not overlap
        pieces = frames[..., start : start + hop]
        unfold(total[..., start:], -1, pieces.shape[-1], hop)[..., :count, :].add_(pieces)
    return total.moveaxis(-1, 0).contiguous() if _is_first(axis) else total


def _framing(
    x: Tensor,
    n_fft: Integer,
    hop_length: Integer | None,
    win_length: Integer | None,
    window: Tensor | None,
) -> tuple[int, Tensor]:
    """The hop, and the window in the middle of n_fft zeros."""
    size = as_count(n_fft, "n_fft")
    hop = size // 4 if hop_length is None else as_count(hop_length, "hop_length")
    length = size if win_length is None else as_count(win_length, "win_length")
    if hop == 0 or not 0 < length <= size:
        raise ValueError(f"hop_length must be above 0, and win_length from 1 to n_fft, {size}")
    window = x.real().new_ones([length]) if window is None else as_floats(window, "window")
    if window.shape != [length]:
        raise ValueError(f"window must have shape [{length}], not {window.shape}")
    padded = window.new_zeros([size])
    padded[(size - length) // 2 :][:length] = window
    return hop, padded


@method
@operation
def stft(
    x: Tensor,
    n_fft: Integer,
    hop_length: Integer | None = None,
    win_length: Integer | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    name: str | None = None,
) -> Tensor:
    """The Fourier transform of each windowed frame of a signal, as [..., frequencies, frames]."""
    if (x := as_floats(x)).ndim not in (1, 2):
        raise ValueError(f"x must have 1 or 2 dimensions, not shape {x.shape}")
    hop, window = _framing(x, n_fft, hop_length, win_length, window)
    if center:
        if pad_mode not in ("constant", "reflect"):
            raise ValueError(f"pad_mode must be 'constant' or 'reflect', not {pad_mode!r}")
        margins = [(0, 0)] * (x.ndim - 1) + [(len(window) // 2,) * 2]
        x = as_tensor(np.pad(as_array(x), margins, pad_mode))  # type: ignore[call-overload]
    frames = unfold(x, -1, len(window), hop) * window
    transform = (
        fourier.rfft if (not frames.is_complex() if onesided is None else onesided) else fourier.fft
    )
    return transform(frames, norm="ortho" if normalized else "backward").mT.contiguous()


@method
@operation
def istft(
    x: Tensor,
    n_fft: Integer,
    hop_length: Integer | None = None,
    win_length: Integer | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool = True,
    length: Integer | None = None,
    return_complex: bool = False,
    name: str | None = None,
) -> Tensor:
    """The signal whose stft is nearest to x."""
    if not checked(x).is_complex():
        raise TypeError(f"x must be complex, not {x.dtype}")
    hop, window = _framing(x, n_fft, hop_length, win_length, window)
    size, norm = len(window), "ortho" if normalized else "backward"
    if x.ndim not in (2, 3) or x.shape[-2] != (size // 2 + 1 if onesided else size):
        raise ValueError(f"shape {x.shape} is not that of spectra of {size} samples")
    if return_complex and onesided:
        raise ValueError("a complex signal needs onesided=False")
    transform = fourier.ifft if return_complex else fourier.irfft
    frames = transform(x.mT, size, norm=norm) * window
    first = size // 2 if center else 0
    kept = slice(first, -first or None if length is None else first + as_count(length, "length"))
    overlap = overlap_add(window.square()[:, None].expand([size, x.shape[-1]]), hop)[kept]
    if (overlap.abs() < _LEAST_OVERLAP).any():
        raise ValueError("the windows are 0 at some sample, which cannot be recovered")
    return overlap_add(frames.mT, hop)[..., kept] / overlap
