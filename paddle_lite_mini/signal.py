"""Short-time Fourier transforms."""

from ._functions.spectrograms import frame, istft, overlap_add, stft
from ._support import not_offered as _not_offered

__all__ = ["frame", "istft", "overlap_add", "stft"]
__getattr__ = _not_offered.missing_name_hook(__name__)
