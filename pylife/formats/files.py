"""Getting bytes from files and into them, safely."""

from __future__ import annotations

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, BinaryIO

from pylife.errors import ArgumentError, FileError, FormatError, LimitError, MissingFileError

Path = str | os.PathLike[str]

MAX_BYTES = 300_000_000
_MOST_HELD_UNCHECKED = 128 << 20
_CHUNK = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"


def path_text(path: Path) -> str:
    """`path` as a string, or an error if it is not a path."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected a path, not {type(path).__name__}")
    name = os.fsdecode(path)
    if not name or "\0" in name:
        raise ArgumentError(f"{name!r} is not a path")
    return name


def read_whole(file: IO[bytes]) -> bytes:
    """Everything in an open file. One of known size is checked first and then read in one go."""
    if isinstance(file, io.BufferedReader) and isinstance(file.raw, io.FileIO):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            check_size(status.st_size)
            return file.read()
    return _read_limited(file)


def _read_limited(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    """Everything in `stream`. Refusing an endless one takes little memory."""
    held = io.BytesIO()
    while held.tell() < _MOST_HELD_UNCHECKED:
        chunk = stream.read(_CHUNK)
        if isinstance(chunk, str):
            raise ArgumentError("open the file in binary mode, or give its text to parse()")
        if not chunk:
            return held.getvalue()
        held.write(chunk)

    import tempfile

    with tempfile.TemporaryFile() as overflow:
        while chunk := stream.read(_CHUNK):
            check_size(held.tell() + overflow.tell() + len(chunk))
            overflow.write(chunk)
        overflow.seek(0)
        while chunk := overflow.read(_CHUNK):
            held.write(chunk)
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
        return _read_limited(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except EOFError:
        raise FormatError("the gzip data is truncated") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"the gzip data is damaged: {error}") from None


def compressed(data: bytes) -> bytes:
    """`data` in gzip wrapping; the same bytes on every run."""
    import gzip

    # Higher levels take several times as long on a soup, and save a few percent.
    return gzip.compress(data, compresslevel=4, mtime=0)


@contextmanager
def reporting(action: str, name: str) -> Iterator[None]:
    """Turns the system's errors into ours. A closed pipe is left for the command to end on."""
    try:
        yield
    except (BrokenPipeError, FileError):
        raise
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(error.errno, f"cannot {action} {name!r}: {error.strerror or error}") from error


def check_writable(path: Path) -> None:
    """Raises now what `replacing(path)` would raise for a bad place."""
    name = path_text(path)
    with reporting("write", name):
        if _is_replaceable(_existing_mode(name)):
            scratch = _scratch_beside(os.path.realpath(name))
            open(scratch, "xb").close()
            os.unlink(scratch)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended well.

    A symbolic link is followed and permissions are kept. Devices and pipes are written directly.
    """
    name = path_text(path)
    with reporting("write", name):
        mode = _existing_mode(name)
        if not _is_replaceable(mode):
            with open(name, "wb") as file:
                yield file
            return
        target = os.path.realpath(name)
        scratch = _scratch_beside(target)
        try:
            with open(scratch, "xb") as file:
                if mode is not None:
                    os.chmod(scratch, stat.S_IMODE(mode))
                yield file
                if mode is not None:
                    # Some file systems report a full disk only now, and there is a file to lose.
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(scratch, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(scratch)
            raise


def _existing_mode(name: str) -> int | None:
    try:
        mode = os.stat(name).st_mode
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(mode) or not os.access(name, os.W_OK):
        code = errno.EISDIR if stat.S_ISDIR(mode) else errno.EACCES
        raise OSError(code, os.strerror(code))
    return mode


def _is_replaceable(mode: int | None) -> bool:
    return mode is None or stat.S_ISREG(mode)


def _scratch_beside(target: str) -> str:
    return os.path.join(os.path.dirname(target), f".pylife-{os.urandom(6).hex()}.tmp")
