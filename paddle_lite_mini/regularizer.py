"""Weight decay, which only training would use. It is kept on the parameter as metadata."""

from ._support import not_offered as _not_offered

__all__ = ["L1Decay", "L2Decay"]
__getattr__ = _not_offered.missing_name_hook(__name__)


class _Decay:
    def __init__(self, coeff: float = 0.0) -> None:
        self._coeff = coeff

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._coeff})"


class L1Decay(_Decay):
    """A penalty on the sum of magnitudes."""


class L2Decay(_Decay):
    """A penalty on the sum of squares."""
