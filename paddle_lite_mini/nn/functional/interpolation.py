"""Resizing, under the module name that pickles hold."""

from ..._core import interpolate, upsample

__all__ = ["interpolate", "upsample"]
