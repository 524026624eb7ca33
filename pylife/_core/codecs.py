"""The cells of pattern files, read and written in C."""

import io
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pylife._core.status import check, ffi, lib
from pylife._core.threads import DEEP_LEVEL, aside_if
from pylife._core.tree import Tree

Syntax = Literal["RLE", "MCELL", "PLAINTEXT", "LIFE_105", "LIFE_106", "MACROCELL"]

MAX_COORDINATE_BITS: int = lib.MAX_TEXT_COORDINATE_BITS
REFUSED = -1
# Jobs up to these sizes end too soon to hold up Ctrl-C. A short text can hold long runs.
_SHORT_TEXT = 1 << 20
_FEW_BLOCKS = 1 << 10
_PIECE = 1 << 20
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)


class Cells(NamedTuple):
    """What was read. The other fields are those of the core's `Reading`."""

    tree: Tree
    root_level: int
    rows: int
    finished: bool


class Fault(NamedTuple):
    """Why nothing was read: a member of the core's `Fault`, less its prefix."""

    kind: str
    offset: int
    value: int


def read_cells(syntax: Syntax, data: memoryview, states: Sequence[int]) -> Cells | Fault:
    """`states[n]` is the state that a written n is read as. States past its end are refused."""
    is_long = len(data) > _SHORT_TEXT or (syntax != "MACROCELL" and _has_long_count(data))
    # A macrocell has a line for each of its levels, so a short one is not deep.
    is_deep = syntax == "MACROCELL" and len(data) > len("9 1 0 0 0") * DEEP_LEVEL
    return aside_if(is_long or is_deep, _read_cells, syntax, data, states)


def _has_long_count(data: memoryview) -> bool:
    return b"0000" in bytes(data).translate(_DIGITS_AS_ZERO)


def _read_cells(syntax: Syntax, data: memoryview, states: Sequence[int]) -> Cells | Fault:
    table = [*states, *[REFUSED] * (256 - len(states))]
    found = ffi.new("Reading *")
    code = getattr(lib, f"SYNTAX_{syntax}")
    check(lib.text_read(code, ffi.from_buffer(data), len(data), table, found))
    if found.fault:
        kind = ffi.string(ffi.cast("Fault", found.fault)).removeprefix("FAULT_")
        return Fault(kind, found.at, found.value)
    return Cells(
        Tree.adopt(found.tree, *found.origin), found.root_level, found.rows, found.finished
    )


def write_cells(
    syntax: Syntax, tree: Tree, *, header: bytes, limit: int, multistate: bool = False
) -> bytes | None:
    """`header` and the cells after it, or None if that is more than `limit` bytes.

    A macrocell's root is the tree's own square. Any other syntax needs 64-bit coordinates, and
    RLE and plaintext need the cells' bounds to start at (0, 0).
    """
    is_long = tree.heavy or (syntax != "MACROCELL" and tree.block_count > _FEW_BLOCKS)
    is_wide = syntax == "PLAINTEXT" and tree.level > 12
    return aside_if(is_long or is_wide, _write_cells, syntax, tree, header, limit, multistate)


def _write_cells(
    syntax: Syntax, tree: Tree, header: bytes, limit: int, multistate: bool
) -> bytes | None:
    with ffi.gc(ffi.new("Text *", {"limit": max(limit - len(header), 0)}), lib.text_free) as text:
        if syntax == "MACROCELL":
            status = lib.text_write_macrocell(tree.pointer, multistate, text)
        else:
            width = tree.bounds[2] if tree.bounds else 1
            code = getattr(lib, f"SYNTAX_{syntax}")
            flat = tree.flat()
            status = lib.text_write_runs(
                code, flat.pointer, flat.x, flat.y, width, multistate, text
            )
        if status == lib.STATUS_OVER_BUDGET:
            return None
        check(status)
        whole = io.BytesIO()
        whole.write(header)
        for at in range(0, text.size, _PIECE):
            whole.write(ffi.buffer(text.bytes + at, min(_PIECE, text.size - at)))
        return whole.getvalue()
