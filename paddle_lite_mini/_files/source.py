"""Reading from an untrusted file: every size is checked against the file before it is used."""

import codecs
import io
import os
import struct
from typing import IO, Any, NamedTuple

_CHUNK_BYTES = 1 << 20


class Extent(NamedTuple):
    """Bytes that stay in the file until there is somewhere to put them."""

    offset: int
    size: int
    #: Pickle protocol 2 has no bytes type, so it stores each byte as a character, in UTF-8.
    escaped: bool = False
    #: Protocol 0 has escapes of its own, so what it stores is decoded at once and held here.
    held: bytes | None = None

    def can_hold(self, size: int) -> bool:
        return size <= self.size <= (2 * size if self.escaped else size)

    def as_text(self, content: bytes) -> str:
        """Text that is not UTF-8 comes from Python 2, and Paddle reads it as Latin-1."""
        return content.decode("utf-8" if self.escaped else "latin-1", "surrogatepass")


class Source:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.start = self.position = file.tell()
        file.seek(0, os.SEEK_END)
        self.end = file.tell()
        file.seek(self.start)
        # A pickle may refer to the same bytes any number of times; `spend` bounds the copies.
        self._allowance = 2 * (self.end - self.start)

    def spend(self, size: int) -> None:
        """Account for `size` bytes of memory that are about to be taken."""
        self._allowance -= size
        if self._allowance < 0:
            raise ValueError("it describes far more data than it holds")

    def seek(self, position: int) -> None:
        self.file.seek(position)
        self.position = position

    def peek(self, limit: int) -> bytes:
        data = self.read(min(limit, max(self.end - self.position, 0)))
        self.seek(self.position - len(data))
        return data

    def read(self, size: int) -> bytes:
        self.require(size)
        data = self.file.read(size)
        while len(data) < size:  # An unbuffered file may give less than was asked for.
            more = self.file.read(size - len(data))
            if not more:
                raise ValueError("it was truncated while it was being read")
            data += more
        self.position += size
        return data

    def read_line(self, limit: int = -1) -> bytes:
        """A line of at most `limit` bytes, without its end."""
        line = self.file.readline(limit)
        self.position += len(line)
        if not line.endswith(b"\n"):
            self.require(1)
            raise ValueError("it is damaged: a name does not end")
        return line[:-1]

    def unpack(self, layout: str) -> Any:
        """One number, in the notation of `struct`."""
        return struct.unpack(layout, self.read(struct.calcsize(layout)))[0]

    def skip(self, size: int) -> Extent:
        self.require(size)
        extent = Extent(self.position, size)
        self.seek(self.position + size)
        return extent

    def require(self, size: int) -> None:
        if size > self.end - self.position:
            raise ValueError(
                f"it is truncated: it has {self.end - self.start:,} bytes "
                f"and needs at least {self.position + size - self.start:,}"
            )

    def fetch(self, extent: Extent) -> bytes:
        """The whole content of `extent`, leaving the position as it was."""
        self.spend(extent.size)
        data = extent.held
        if data is None:
            position = self.position
            self.seek(extent.offset)
            data = self.read(extent.size)
            self.seek(position)
        return data.decode("utf-8").encode("latin-1") if extent.escaped else data


class ExtentReader:
    """Streams the content of an extent into buffers, a bounded chunk at a time."""

    def __init__(self, source: Source, extent: Extent) -> None:
        self._source = source if extent.held is None else Source(io.BytesIO(extent.held))
        self._decoder = codecs.getincrementaldecoder("utf-8")() if extent.escaped else None
        self.remaining = extent.size
        self._source.seek(extent.offset)

    def fill(self, buffer: memoryview) -> None:
        while len(buffer):
            if not self.remaining:
                raise ValueError("an array has less data than its shape needs")
            # Unescaping never lengthens the data, so the chunk fits.
            chunk = self._source.read(min(len(buffer), self.remaining, _CHUNK_BYTES))
            self.remaining -= len(chunk)
            if self._decoder:
                chunk = self._decoder.decode(chunk).encode("latin-1")
            buffer[: len(chunk)] = chunk
            buffer = buffer[len(chunk) :]
