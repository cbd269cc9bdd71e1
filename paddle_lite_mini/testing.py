"""Assertions on tensors, for pytest and other test runners."""

import numbers
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._core import Tensor
from ._support import not_offered as _not_offered
from ._support.dtypes import BIT_CONTAINERS, dtype_name
from ._support.host import Array, host_values, with_room

__all__ = ["assert_close"]
__getattr__ = _not_offered.missing_name_hook(__name__)

#: (rtol, atol). Integers and booleans must be equal.
_TOLERANCES = {
    "float8_e5m2": (0.25, 2e-5),
    "float8_e4m3fn": (0.125, 2e-3),
    "bfloat16": (1.6e-2, 1e-5),
    "float16": (1e-3, 1e-5),
    "float32": (1.3e-6, 1e-5),
    "complex64": (1.3e-6, 1e-5),
    "float64": (1e-7, 1e-7),
    "complex128": (1e-7, 1e-7),
}
_MAX_REPORTS = 10


@with_room
def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_dtype: bool = True,
    msg: str | None = None,
) -> None:
    """Assert that `|actual - expected| <= atol + rtol * |expected|` at every position.

    Args:
        actual: A tensor, array or number, or nested dicts, lists and tuples of them.
        expected: The same structure. Shapes must be equal: nothing is broadcast.
        rtol: The relative tolerance; by default that of the less precise dtype.
        atol: The absolute tolerance; by default that of the less precise dtype.
        equal_nan: Whether NaN matches NaN.
        check_dtype: Whether dtypes must be equal. Python numbers and lists have none.
        msg: A first line for the report.

    Raises:
        AssertionError: With the count of mismatches, the worst position and both its values.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    for name, tolerance in (("rtol", rtol), ("atol", atol)):
        if tolerance is not None and not tolerance >= 0:
            raise ValueError(f"assert_close: {name} must be zero or more, got {tolerance!r}")
    reports = list(_Comparison(rtol, atol, equal_nan, check_dtype).reports(actual, expected, ""))
    if len(reports) > _MAX_REPORTS:
        reports[_MAX_REPORTS:] = [f"... and {len(reports) - _MAX_REPORTS} more entries differ"]
    if reports:
        raise AssertionError("\n".join([msg, *reports] if msg else reports))


def _is_array(value: Any) -> bool:
    return hasattr(value, "__array__")


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _elements(value: Any) -> tuple[Array, str | None]:
    """The values in a dtype that NumPy can compute with, and the name of their own dtype."""
    if isinstance(value, Tensor):
        snapshot = value.detach()
        return host_values(snapshot), dtype_name(snapshot.dtype)
    array = np.asarray(value)
    name = array.dtype.name
    if name in BIT_CONTAINERS:
        array = array.astype(np.float32)
    return array, name if _is_array(value) else None


def _distance(actual: Array, expected: Array) -> Array:
    if actual.dtype.kind in "biu" and expected.dtype.kind in "biu":
        # float64 would take neighbouring 64-bit integers for equal.
        distance = np.zeros(actual.shape)
        differ = actual != expected
        distance[differ] = abs(actual[differ].astype(object) - expected[differ].astype(object))
        return distance
    wide = np.result_type(actual, expected, np.float64)
    return np.asarray(abs(actual.astype(wide) - expected.astype(wide)))


class _Comparison(NamedTuple):
    rtol: float | None
    atol: float | None
    equal_nan: bool
    check_dtype: bool

    def reports(self, actual: Any, expected: Any, path: str) -> Iterator[str]:
        """One report for each entry that differs."""
        prefix = f"at {path}: " if path else ""
        if isinstance(actual, Mapping) and isinstance(expected, Mapping):
            if actual.keys() != expected.keys():
                missing = [key for key in expected if key not in actual]
                unexpected = [key for key in actual if key not in expected]
                yield f"{prefix}keys differ: missing {missing}, unexpected {unexpected}"
            for key in filter(expected.__contains__, actual):
                yield from self.reports(actual[key], expected[key], f"{path}[{key!r}]")
        elif _is_sequence(actual) and _is_sequence(expected):
            if len(actual) != len(expected):
                yield f"{prefix}lengths differ: actual {len(actual)}, expected {len(expected)}"
                return
            for index, (one, other) in enumerate(zip(actual, expected, strict=True)):
                yield from self.reports(one, other, f"{path}[{index}]")
        elif report := self.leaf_report(actual, expected):
            yield prefix + report

    def leaf_report(self, actual: Any, expected: Any) -> str | None:
        pair = (actual, expected)
        if not all(_is_array(x) or _is_sequence(x) or isinstance(x, numbers.Number) for x in pair):
            if type(actual) is not type(expected):
                kinds = type(actual).__name__, type(expected).__name__
                return "types differ: actual {}, expected {}".format(*kinds)
            return None if actual == expected else f"actual {actual!r}, expected {expected!r}"
        (actual, actual_dtype), (expected, expected_dtype) = map(_elements, pair)
        if actual.shape != expected.shape:
            return f"shapes differ: actual {list(actual.shape)}, expected {list(expected.shape)}"
        if self.check_dtype and len({actual_dtype, expected_dtype} - {None}) > 1:
            return (
                f"dtypes differ: actual {actual_dtype}, expected {expected_dtype} "
                "(check_dtype=False compares the values alone)"
            )
        if not {actual.dtype.kind, expected.dtype.kind} <= set("biufc"):
            equal = np.array_equal(actual, expected)
            return None if equal else f"actual {actual!r}, expected {expected!r}"
        names = actual_dtype or actual.dtype.name, expected_dtype or expected.dtype.name
        rtol, atol = max(_TOLERANCES.get(name, (0.0, 0.0)) for name in names)
        rtol = rtol if self.rtol is None else self.rtol
        atol = atol if self.atol is None else self.atol
        with np.errstate(all="ignore"):
            return self.values_report(actual, expected, rtol, atol)

    def values_report(self, actual: Array, expected: Array, rtol: float, atol: float) -> str | None:
        distance = _distance(actual, expected)
        allowed = atol + rtol * abs(expected.astype(np.result_type(expected, np.float64)))
        are_finite = np.isfinite(actual) & np.isfinite(expected)
        close = np.where(are_finite, distance <= allowed, actual == expected)
        if self.equal_nan:
            close |= np.isnan(actual) & np.isnan(expected)
        if close.all():
            return None
        excess = np.where(close, -np.inf, np.where(are_finite, distance - allowed, np.inf))
        worst = np.unravel_index(np.argmax(excess), excess.shape)
        count = np.count_nonzero(~close)
        return (
            f"{count:,} of {close.size:,} elements differ (rtol={rtol:g}, atol={atol:g})\n"
            f"  worst at {list(map(int, worst))}: "
            f"actual {actual[worst]!s}, expected {expected[worst]!s}, "
            f"difference {distance[worst]:.3g}, allowed {allowed[worst]:.3g}"
        )
