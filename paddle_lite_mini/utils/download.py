"""The download that model files call when they are asked for pretrained weights."""

import os
from collections.abc import Iterable
from pathlib import Path

from .._support import not_offered as _not_offered

__all__ = ["WEIGHTS_HOME", "get_path_from_url", "get_weights_path_from_url", "is_url"]
__getattr__ = _not_offered.missing_name_hook(__name__)

# Paddle's own folder, so that the two share their downloads.
WEIGHTS_HOME = os.path.expanduser("~/.cache/paddle/hapi/weights")


def is_url(path: str) -> bool:
    """Whether `path` starts as an http or https URL does."""
    return path.startswith(("http://", "https://"))


def get_weights_path_from_url(url: str, md5sum: str | None = None) -> str:
    """Return the path of the file at `url` in WEIGHTS_HOME, downloading it if it is not there.

    A tar or zip archive is unpacked, and the path is that of its one file, or of its folder.
    """
    return get_path_from_url(url, WEIGHTS_HOME, md5sum)


def get_path_from_url(
    url: str,
    root_dir: str | os.PathLike[str],
    md5sum: str | None = None,
    check_exist: bool = True,
    decompress: bool = True,
    method: str = "get",
) -> str:
    """Like `get_weights_path_from_url`, in any folder.

    Args:
        url: An http or https URL.
        root_dir: The folder that keeps downloads.
        md5sum: What the file's MD5 sum must be.
        check_exist: Use a file that was downloaded before.
        decompress: Unpack a tar or zip archive.
        method: Must be "get".
    """
    from ._download_folder import DownloadFolder, file_name

    if not is_url(url) or file_name(url) in ("", ".", ".."):
        raise ValueError(f"download: {url!r} is no http or https URL of a file")
    if method != "get":
        raise ValueError(f"download: method must be 'get', not {method!r}")
    folder = DownloadFolder(root_dir)
    path = (folder.find(url, md5sum) if check_exist else None) or folder.download(url, md5sum)
    return str(folder.unpacked(path, url) if decompress else path)


def _decompress(fname: str) -> str:
    """Unpack an archive beside itself. Toolkits import this, and the next, by Paddle's names."""
    from ._download_folder import DownloadFolder

    path = Path(fname).absolute()
    return str(DownloadFolder(path.parent).unpacked(path, path.as_uri()))


def _get_unique_endpoints(trainer_endpoints: Iterable[str]) -> set[str]:
    """The first of each host's endpoints, in sorted order."""
    last_first = sorted(trainer_endpoints, reverse=True)
    return set({each.partition(":")[0]: each for each in last_first}.values())
