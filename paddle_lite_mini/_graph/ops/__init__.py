"""Translators, by the names of PIR's ops. Legacy ops are renamed to those first."""

from . import creation, elementwise, indexing, layers, reductions, shapes  # noqa: F401
from .builder import TRANSLATORS, Translator, Unsupported


def find_translator(name: str) -> Translator:
    if name not in TRANSLATORS:
        raise Unsupported
    return TRANSLATORS[name]
