"""Fetching one URL into one file, with Paddle's three attempts."""

import gzip
import hashlib
import http.client
import string
import sys
import time
import urllib.request
import zlib
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote

_ATTEMPTS = 3
_PAUSE_SECONDS = 1
_TIMEOUT_SECONDS = 60
_CHUNK_BYTES = 1 << 20


class DownloadError(URLError, RuntimeError):
    """Code written for Paddle catches RuntimeError, and other code an OSError."""

    def __str__(self) -> str:
        return str(self.reason)


class StatusError(HTTPError, DownloadError):
    """The last attempt ended with an HTTP status, which is `code`."""


def checksum(path: Path) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()


def has_checksum(path: Path, md5sum: str | None) -> bool:
    return md5sum is None or checksum(path) == md5sum.lower()


def fetch(url: str, path: Path, md5sum: str | None) -> None:
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            _copy(url, path)
            if not has_checksum(path, md5sum):
                raise OSError(f"its MD5 sum is not {md5sum}")
            return
        except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
            message = f"cannot download {url} in {_ATTEMPTS} attempts"
            if isinstance(error, HTTPError):
                error.close()
                if attempt == _ATTEMPTS:
                    raise StatusError(url, error.code, message, error.headers, None) from error
            elif attempt == _ATTEMPTS:
                raise DownloadError(f"{message}: {error}") from error
        time.sleep(_PAUSE_SECONDS)


def _copy(url: str, path: Path) -> None:
    address = quote(url, safe=string.punctuation)
    with (
        urllib.request.urlopen(address, timeout=_TIMEOUT_SECONDS) as response,
        path.open("wb") as file,
    ):
        if response.status != http.HTTPStatus.OK:
            raise OSError(f"the server answered {response.status} {response.reason}")
        is_packed = response.headers.get("Content-Encoding") == "gzip"
        content = gzip.GzipFile(fileobj=response) if is_packed else response
        while chunk := content.read(_CHUNK_BYTES):
            file.write(chunk)
            print(f"\r{url}: {file.tell() / 1e6:.0f} MB", end="", file=sys.stderr, flush=True)
        print(file=sys.stderr)
        if response.length:
            raise OSError(f"it ended {response.length} bytes early")
