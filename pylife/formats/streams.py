"""Moving bytes through open files: all of them, in pieces between which Ctrl-C can act."""

from __future__ import annotations

import io
import os
import stat
from typing import IO, Any

from pylife.errors import ArgumentError, FormatError, LimitError

MAX_BYTES = 300_000_000
_QUICK_COPY = 32 << 20  # bytes that are copied too soon to hold up Ctrl-C
_MOST_HELD_UNCHECKED = 128 << 20
_PIECE = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"


def write_all(target: int | IO[Any], data: bytes | memoryview) -> None:
    """Writes every byte to a descriptor or an open file, or raises the OSError that prevents it.

    It goes on after a short write, and waits while a non-blocking file is full.
    """
    if not isinstance(target, int):
        target.flush()
        binary = getattr(target, "buffer", target)
        if not isinstance(getattr(binary, "raw", binary), io.FileIO):
            # It is in memory, or a wrapper that must see what is written.
            binary.write(str(data, "utf-8") if isinstance(binary, io.TextIOBase) else data)
            binary.flush()
            return
        target = binary.fileno()
    rest = memoryview(data).cast("B")
    while rest:
        try:
            rest = rest[os.write(target, rest[:_PIECE]) :]
        except BlockingIOError:
            _wait_for(target, writing=True)


def write_in_pieces(file: IO[bytes], data: bytes, *, gzipped: bool) -> None:
    """Writes `data` to a buffered file. Gzip gives the same bytes on every run."""
    pieces = (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
    if not gzipped:
        file.writelines(pieces)
        return
    import zlib

    # Higher levels take several times as long on a soup, and save a few percent.
    compressor = zlib.compressobj(level=4, wbits=16 + zlib.MAX_WBITS)
    file.writelines(compressor.compress(piece) for piece in pieces)
    file.write(compressor.flush())


def read_all(file: IO[bytes] | io.BufferedIOBase) -> bytes:
    """Everything in an open file. Refusing an endless one takes little memory."""
    size = _size_on_disk(file)
    check_size(size)
    # Most files come whole in this one call, and are never copied.
    held = io.BytesIO(file.read(min(size, _QUICK_COPY)) if size else b"")
    held.seek(0, io.SEEK_END)
    while held.tell() <= max(size, _MOST_HELD_UNCHECKED):
        if not (piece := _read_piece(file)):
            return held.getvalue()
        held.write(piece)

    import tempfile

    with tempfile.TemporaryFile() as overflow:
        while piece := _read_piece(file):
            check_size(held.tell() + overflow.tell() + len(piece))
            overflow.write(piece)
        overflow.seek(0)
        while piece := overflow.read(_PIECE):
            held.write(piece)
    return held.getvalue()


def check_size(size: int) -> None:
    """Refuses a file that is past the limit."""
    if size > MAX_BYTES:
        raise LimitError(f"it is past the limit of {MAX_BYTES // 10**6} MB, uncompressed")


def decompressed(data: bytes) -> bytes:
    """`data`, out of its gzip wrapping if it has one."""
    if not data.startswith(_GZIP_MAGIC):
        return data

    import gzip
    import zlib

    try:
        return read_all(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except EOFError:
        raise FormatError("the gzip data is truncated") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"the gzip data is damaged: {error}") from None


def _size_on_disk(file: object) -> int:
    if isinstance(file, io.BufferedReader) and isinstance(file.raw, io.FileIO):
        status = os.fstat(file.fileno())
        return status.st_size if stat.S_ISREG(status.st_mode) else 0
    return 0


def _read_piece(file: IO[bytes] | io.BufferedIOBase) -> bytes:
    """Some bytes; none only at the end, even if the file is non-blocking."""
    while (piece := file.read(_PIECE)) is None:
        _wait_for(file.fileno(), writing=False)
    if isinstance(piece, str):
        raise ArgumentError("open the file in binary mode, or give its text to parse()")
    return piece


def _wait_for(descriptor: int, *, writing: bool) -> None:
    import select

    select.select([] if writing else [descriptor], [descriptor] if writing else [], [])
