"""Telling from its first bytes what a file is."""

import enum
import itertools
import pickletools
import re

from .source import Source

_HEAD_BYTES = 512
_TELLING_INSTRUCTIONS = 3
_EXPORTED = "which paddle.jit.load opens"

# A header length below 4 GiB, then a JSON object. Its first bytes can be a pickle's too.
_SAFETENSORS = rb'....\0\0\0\0(\s*\{(["}\s]|\Z)|\s+\Z)'
_PICKLE = rb"\x80([\x02-\x05]|\Z)"
_LEGACY_PYTORCH = rb"\x80[\x02-\x05](\x95.{8})?\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"
_TEXT_START = rb"(\xef\xbb\xbf)?\s*"

#: What people have in place of a checkpoint. The first match wins.
_FOREIGN = {
    rb"\Z": "empty",
    rb"version https://git-lfs": "a Git LFS pointer, not the data; fetch that with `git lfs pull`",
    _TEXT_START + rb"(?i:<(!doctype html|html|head|body|!--))": (
        "an HTML page, perhaps from a failed download"
    ),
    _TEXT_START + rb"<[?A-Za-z]": "an XML or HTML page, perhaps from a failed download",
    _TEXT_START + rb'\{\s*"base_code"': f"the program of an exported model, {_EXPORTED}",
    _TEXT_START + rb'[{\[]\s*["{]': "JSON text",
    rb"\xff\xfe|\xfe\xff": "text that has been saved as UTF-16",
    rb"PK\x03\x04.*data\.pkl": "a PyTorch zip checkpoint; convert it to safetensors",
    rb"PK\x03\x04.*\.npy": "a NumPy .npz zip archive; read it with numpy.load",
    rb"PK(\x03\x04|\x05\x06)": "a zip archive; unpack it first",
    rb"\x93NUMPY": "a NumPy .npy file; read it with numpy.load",
    rb"\x1f\x8b|BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed; unpack it first",
    rb".{257}ustar": "a tar archive; unpack it first",
    rb"\x89HDF": "an HDF5 file",
    rb"GGUF": "a GGUF file",
    rb"\0{16}[^\0]\0\0\0\x08": f"a .pdiparams file of an exported model, {_EXPORTED}",
    rb"\0+\Z": "filled with zeros at its start, as an unfinished download is",
    rb"\x0a[\x80-\xff]*.\x08\x00\x10": f"a .pdmodel program of an exported model, {_EXPORTED}",
    rb"\x08[\x01-\x0f][\x12\x3a]": "an ONNX model",
    rb"[^\0-\x08\x0e-\x1f]+\Z": "text, not a checkpoint",
}


class Format(enum.Enum):
    CHECKPOINT = enum.auto()
    SAFETENSORS = enum.auto()


def _is_early_pickle(head: bytes) -> bool:
    """Protocols 0 and 1 have no mark: a container or a class, then more instructions."""
    if not head.startswith((b"(", b"}", b"]", b"c")):
        return False
    try:
        return bool(list(itertools.islice(pickletools.genops(head), _TELLING_INSTRUCTIONS)))
    except (ValueError, Warning):
        return False


def describe_head(head: bytes) -> str:
    """What a file is that starts so, for one that should have been part of an exported model."""
    if re.match(_SAFETENSORS, head, re.DOTALL) or re.match(_PICKLE, head):
        return "a checkpoint, with no graph; read it with paddle.load, or export its model"
    for pattern, description in _FOREIGN.items():
        if re.match(pattern, head, re.DOTALL):
            return description.removesuffix(", not a checkpoint")
    return f"cut off, or of an unknown kind; it starts with {head[:12]!r}"


def identify(source: Source) -> Format:
    """The file's format, or a ValueError that says what it is instead."""
    head = source.peek(_HEAD_BYTES)

    def starts_with(pattern: bytes) -> bool:
        return re.match(pattern, head, re.DOTALL) is not None

    if starts_with(_SAFETENSORS):
        return Format.SAFETENSORS
    if starts_with(_LEGACY_PYTORCH):
        raise ValueError("it is a PyTorch checkpoint in the old format; convert it to safetensors")
    if starts_with(_PICKLE) or _is_early_pickle(head):
        return Format.CHECKPOINT
    for pattern, description in _FOREIGN.items():
        if starts_with(pattern):
            raise ValueError(f"it is {description}")
    if len(head) <= 8:
        raise ValueError(f"it is truncated: it has only {len(head)} bytes")
    raise ValueError(f"it is neither a checkpoint nor safetensors; it starts with {head[:12]!r}")
