"""Moving bytes in and out of files: all of them, and without losing what was there."""

import errno
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, BinaryIO

from pylife import system
from pylife.errors import ArgumentError, FormatError, LimitError, reporting

Path = str | os.PathLike[str]

_MOST_LINKS = 40
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}  # which are not files on every system
_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")


def path_text(path: Path) -> str:
    """`path` as a string, or an error if it is not a path."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"expected a path, not {type(path).__name__}")
    name = os.fsdecode(path)
    if not name or "\0" in name:
        raise ArgumentError(f"{name!r} is not a path")
    return name


def descriptor_named(name: str) -> int | None:
    """The open descriptor that a path such as /dev/stdout stands for, also through links."""
    if standard := _STANDARD_STREAMS.get(name.replace(os.sep, "/")):
        return standard
    folders = [os.path.realpath(folder) for folder in _DESCRIPTOR_FOLDERS]
    for folder, entry in map(os.path.split, _links_from(name)):
        if entry.isdecimal() and len(entry) < 10 and os.path.realpath(folder) in folders:
            return int(entry)
    return None


def check_writable(path: Path) -> None:
    """Raises now what `replacing(path)` would raise for a bad place."""
    name = path_text(path)
    with reporting("write", name):
        if (descriptor := descriptor_named(name)) is not None:
            os.write(descriptor, b"")
        elif _is_replaceable(_existing(name)):
            scratch = _scratch_beside(_links_from(name)[-1])
            open(scratch, "xb").close()
            os.unlink(scratch)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended well.

    A symbolic link is followed, and the owner and permissions are kept. Devices and pipes are
    written directly, and /dev/stdout and its like go on from where the open file has reached.
    """
    name = path_text(path)
    with reporting("write", name):
        if (descriptor := descriptor_named(name)) is not None:
            if printed := {1: sys.stdout, 2: sys.stderr}.get(descriptor):
                printed.flush()
            with io.BufferedWriter(system.Output(descriptor)) as file:
                yield file
        elif _is_replaceable(old := _existing(name)):
            with _swapping_in(_links_from(name)[-1], old) as scratch:
                yield scratch
        else:
            with open(name, "wb") as device:
                yield device


@contextmanager
def _swapping_in(target: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    scratch = _scratch_beside(target)
    try:
        with open(scratch, "xb") as file:
            if old:
                system.copy_access(target, old, scratch, file.fileno())
            yield file
            if old:
                # Some file systems report a full disk only now, and there is a file to lose.
                file.flush()
                os.fsync(file.fileno())
        system.replace_file(scratch, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(scratch)
        raise


def _links_from(name: str) -> list[str]:
    """`name` and each path that it leads to. `realpath` would turn "absent/" into "absent"."""
    chain = [name]
    while os.path.islink(chain[-1]) and len(chain) <= _MOST_LINKS:
        chain.append(os.path.join(os.path.dirname(chain[-1]), os.readlink(chain[-1])))
    return chain


def _existing(name: str) -> os.stat_result | None:
    try:
        status = os.stat(name)
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(status.st_mode) or not os.access(name, os.W_OK):
        code = errno.EISDIR if stat.S_ISDIR(status.st_mode) else errno.EACCES
        raise OSError(code, os.strerror(code))
    return status


def _is_replaceable(status: os.stat_result | None) -> bool:
    return status is None or stat.S_ISREG(status.st_mode)


def _scratch_beside(target: str) -> str:
    return os.path.join(os.path.dirname(target), f".pylife-{os.urandom(6).hex()}.tmp")


MAX_BYTES = 300_000_000
_QUICK_COPY = 32 << 20  # bytes that are copied too soon to hold up Ctrl-C
_MOST_HELD_UNCHECKED = 128 << 20
_PIECE = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"


def write_in_pieces(file: IO[bytes], data: bytes, *, gzipped: bool) -> None:
    """Writes `data` to a buffered file. Gzip gives the same bytes on every run."""
    pieces = (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
    if not gzipped:
        file.writelines(pieces)
        return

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
        system.wait_for_file(file.fileno(), writing=False)
    if isinstance(piece, str):
        raise ArgumentError("open the file in binary mode, or give its text to parse()")
    return piece
