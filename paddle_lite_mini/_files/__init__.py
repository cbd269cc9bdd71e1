"""`load` and `save`: Paddle's checkpoint files and safetensors."""

import os
from typing import Any

from .._support.deprecation import warn_deprecated
from . import checkpoint_reader, checkpoint_writer, safetensors_format
from .identify import Format, identify
from .source import Source
from .streams import PathOrFile, describe, is_path, open_for_reading, open_for_writing

__all__ = ["load", "save"]


def load(
    path: PathOrFile,
    *,
    return_numpy: bool = False,
    keep_name_table: bool = False,
    safetensors: bool = False,
    model_filename: str | None = None,
    params_filename: str | None = None,
) -> Any:
    """Read a file that `save` or Paddle's `save` wrote, or a safetensors file.

    No code from the file is run. The format is recognised from the content.

    Args:
        path: A path, or a binary file object, which is left just after what was read.
        return_numpy: Give NumPy arrays in place of tensors.
        keep_name_table: Keep a state dict's "StructuredToParameterName@@" entry.
        safetensors: Accept only a safetensors file.
        model_filename, params_filename: Ignored, as Paddle ignores them when `path` is a file.

    Raises:
        ValueError: The file is empty, truncated, damaged or of another kind.
    """
    with open_for_reading(path) as file:
        try:
            source = Source(file)
            if identify(source) is Format.SAFETENSORS:
                return safetensors_format.read(source, path, return_numpy)
            if safetensors:
                raise ValueError("it is a pickled checkpoint, but safetensors=True was given")
            return checkpoint_reader.read(source, return_numpy, keep_name_table)
        except ValueError as error:
            raise ValueError(f"load: cannot read {describe(path)}: {error}") from None


def save(
    obj: Any,
    path: PathOrFile,
    protocol: int = 4,
    *,
    safetensors: bool = False,
    use_binary_format: bool = False,
    pickle_protocol: int | None = None,
) -> None:
    """Write a state dict, a tensor, or nested containers of tensors and plain values.

    A file is replaced atomically: after a failure or a kill, the old one is whole.
    Missing folders are created.

    Args:
        obj: What to save. A safetensors file holds one flat dict of tensors.
        path: A path, or a binary file object.
        protocol: The pickle protocol: 2, 3 or 4.
        safetensors: Write safetensors, which a path ending in ".safetensors" implies.
        use_binary_format: Must be False.
        pickle_protocol: Deprecated; use `protocol` instead.
    """
    if pickle_protocol is not None:
        warn_deprecated("save(pickle_protocol=...)", "protocol=")
        protocol = pickle_protocol
    if use_binary_format:
        raise NotImplementedError("save: use_binary_format=True is for exported models; omit it")
    if not isinstance(protocol, int) or protocol not in (2, 3, 4):
        raise ValueError(f"save: protocol must be 2, 3 or 4, got {protocol!r}")
    if safetensors or (is_path(path) and os.fsdecode(path).lower().endswith(".safetensors")):
        safetensors_format.write(obj, path)
        return
    contents = checkpoint_writer.encode(obj)
    with open_for_writing(path) as file:
        checkpoint_writer.write(contents, file, protocol)
