"""Where downloads are kept, so that no URL is ever answered with another's file.

A file has the name that Paddle gives it, directly in the folder, and a record under `.origins` says
where it came from. If the URL has a query, or the name is another's, the file lies in a subfolder
that is named for the URL.
"""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from . import _archives
from ._fetch import fetch, has_checksum


def file_name(url: str) -> str:
    return os.path.basename(urlsplit(url).path)


def _key(origin: str) -> str:
    """A digest, since a URL may be long and may hold a secret."""
    return hashlib.sha256(origin.encode()).hexdigest()[:16]


class DownloadFolder:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        self._root = Path(root)

    def find(self, url: str, md5sum: str | None) -> Path | None:
        name, paddles_name = file_name(url), os.path.basename(url)
        paths = [self._root / _key(url) / name]
        # Paddle keeps no record, so a file without one is taken to be what its name says.
        if name in paddles_name and self._owner(paddles_name) in (None, _key(url)):
            paths.append(self._root / paddles_name)
        if md5sum:
            paths.append(self._root / name)
        found = (path for path in paths if os.path.isfile(path) and has_checksum(path, md5sum))
        return next(found, None)

    def download(self, url: str, md5sum: str | None) -> Path:
        name = file_name(url)
        with self._draft() as draft:
            fetch(url, draft, md5sum)
            has_plain_name = not urlsplit(url).query and not (self._root / name).is_dir()
            return draft.replace(
                self._claim(name, url) if has_plain_name else self._aside(name, url)
            )

    def unpacked(self, path: Path, url: str) -> Path:
        """What the archive at `path` holds, or `path` itself if it is no archive."""
        with _archives.opened(path) as archive:
            if archive is None:
                return path
            name, status = archive.name, path.stat()
            origin = f"{url} {status.st_size} {status.st_mtime_ns}"
            in_root, aside = self._root / name, self._root / _key(origin) / name
            if aside.exists():
                return aside
            if in_root.exists() and self._owner(name) == _key(origin):
                return in_root
            with self._draft() as draft:
                archive.unpack(draft)
                is_taken = os.path.lexists(in_root)
                target = self._aside(name, origin) if is_taken else self._claim(name, origin)
                try:
                    draft.replace(target)
                except OSError:
                    if not target.is_dir():  # Otherwise another process has just done the same.
                        raise
            return target

    @contextlib.contextmanager
    def _draft(self) -> Iterator[Path]:
        self._root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._root) as folder:
            yield Path(folder, "draft")

    def _record(self, name: str) -> Path:
        return self._root / ".origins" / name

    def _owner(self, name: str) -> str | None:
        return self._record(name).read_text() if os.path.isfile(self._record(name)) else None

    def _claim(self, name: str, origin: str) -> Path:
        """The path for `name` in the root, unless another origin has claimed it."""
        self._record(name).parent.mkdir(exist_ok=True)
        with contextlib.suppress(FileExistsError), self._record(name).open("x") as record:
            record.write(_key(origin))
        return self._root / name if self._owner(name) == _key(origin) else self._aside(name, origin)

    def _aside(self, name: str, origin: str) -> Path:
        folder = self._root / _key(origin)
        folder.mkdir(exist_ok=True)
        return folder / name
