"""The temporary file in which a film's pixels wait, so that a long film takes little memory."""

from __future__ import annotations

import pickle
import zlib
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image

from pylife.drawing.shading import Densities
from pylife.values.view import View

if TYPE_CHECKING:
    from pylife.values.pattern import Pattern

MOST_BYTES_IN_MEMORY = 8 << 20
_MOST_BYTES_UNCOMPRESSED = 128 << 20
_NO_CHECKSUM = -zlib.MAX_WBITS


class StoredFrame(NamedTuple):
    view: View
    start: int  # in the file
    lengths: list[int]  # of its states, its densities and its ships


def _compressed(data: bytes | bytearray, level: int) -> bytes:
    # Cells repeat too little to search for more than runs.
    packer = zlib.compressobj(level, wbits=_NO_CHECKSUM, strategy=zlib.Z_RLE)
    return packer.compress(data) + packer.flush()


class FrameStore:
    """A frame is the pixels of a view, and the cells of any ships outside it."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY)  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def write(self, seen: Densities, ships: Pattern | None, *, two_states: bool) -> StoredFrame:
        states = seen.states
        if two_states and len(states) > 1:  # eight to a byte
            states = Image.frombytes("1", (len(states), 1), states, "raw", "1;8").tobytes()
        start = self._file.seek(0, 2)
        # Compressing takes longer than drawing, so only a long film is worth it.
        level = int(start > _MOST_BYTES_UNCOMPRESSED)
        parts = states, seen.densities, pickle.dumps(ships)
        lengths = [self._file.write(_compressed(part, level)) for part in parts]
        return StoredFrame(seen.view, start, lengths)

    def read(self, frame: StoredFrame) -> tuple[Densities, Pattern | None]:
        self._file.seek(frame.start)
        parts, view = map(self._file.read, frame.lengths), frame.view
        states, densities, pickled = (zlib.decompress(part, _NO_CHECKSUM) for part in parts)
        if len(states) < (count := view.width * view.height):
            states = Image.frombytes("P", (count, 1), states, "raw", "P;1").tobytes()
        ships = pickle.loads(pickled)  # from `write`, in a file that nothing else can open
        return Densities(view, states, densities, 1 << 2 * view.zoom), ships
