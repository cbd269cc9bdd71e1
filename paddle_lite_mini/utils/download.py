"""The download that model files call when they are asked for pretrained weights."""

import os
import sys
from pathlib import Path

from .._support import not_offered as _not_offered

__all__ = ["WEIGHTS_HOME", "get_weights_path_from_url"]
__getattr__ = _not_offered.missing_name_hook(__name__)

# Paddle's own folder, so that the two share their downloads.
WEIGHTS_HOME = os.path.expanduser("~/.cache/paddle/hapi/weights")

_CHUNK_BYTES = 1 << 20
_TIMEOUT_SECONDS = 60


def _has_checksum(path: Path, md5sum: str | None) -> bool:
    import hashlib

    if md5sum is None:
        return True
    digest = hashlib.md5(usedforsecurity=False)
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest() == md5sum


def _fetch(url: str, path: Path) -> None:
    import urllib.request

    with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        size = int(response.headers.get("Content-Length", 0))
        while chunk := response.read(_CHUNK_BYTES):
            file.write(chunk)
            print(f"\r{url}: {file.tell() / 1e6:.0f} MB", end="", file=sys.stderr, flush=True)
        print(file=sys.stderr)
        if file.tell() < size:
            raise OSError(f"{url} ended after {file.tell()} of its {size} bytes")


def get_weights_path_from_url(url: str, md5sum: str | None = None) -> str:
    """Return the path of the file at `url` in WEIGHTS_HOME, downloading it if it is not there."""
    import tempfile

    name = os.path.basename(url.partition("?")[0])
    if not url.startswith(("http://", "https://")) or name in ("", ".", ".."):
        raise ValueError(f"get_weights_path_from_url: {url!r} is no http or https URL of a file")
    path = Path(WEIGHTS_HOME, name)
    if path.exists() and _has_checksum(path, md5sum):
        return str(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder, name)
        _fetch(url, partial)
        if not _has_checksum(partial, md5sum):
            raise OSError(f"get_weights_path_from_url: the MD5 sum of {url} is not {md5sum}")
        partial.replace(path)
    return str(path)
