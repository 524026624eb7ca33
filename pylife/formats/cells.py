"""The bulk of a file, which C reads and writes. Here its faults become messages."""

from collections.abc import Sequence

from pylife._core import codecs
from pylife._core.codecs import MAX_COORDINATE_BITS, Cells, Fault, Syntax
from pylife._core.status import MAX_LEVEL
from pylife._core.tree import Tree
from pylife.errors import FormatError, LifeError, LimitError
from pylife.formats.content import line_number, quoted
from pylife.formats.files import MAX_BYTES
from pylife.formats.header import Header

_MAX_BLOCKS_SPELLED_OUT = 1 << 22
_LIMITS = {
    "HUGE_COUNT": "the run count {count} is past the limit",
    "TOO_LARGE": "the cells cover too large an area for this format; macrocell can hold them",
    "TOO_FAR": f"a coordinate is past the limit of 2^{MAX_COORDINATE_BITS}",
    "LEVEL": f"a node's level must be from 1 to {MAX_LEVEL}, unlike that of {{line}}",
}
_MISTAKES = {
    "CHARACTER": "unexpected character {character} in column {column}",
    "ZERO_COUNT": "a run count of 0 in column {column}",
    "LONE_COUNT": "nothing follows the count {count}; the file may be truncated",
    "NOT_A_PAIR": "expected two integers, x and y, not {line}",
    "NOT_A_NODE": "expected a level and four numbers, or 8x8 cells, not {line}",
    "UNDEFINED_CHILD": "node {value} is undefined at this point",
    "CHILD_LEVEL": "node {value} has the wrong level to be a child of {line}",
    "NO_ROOT": "the file is truncated: it ends before the parent of node {value}",
}


def read_cells(
    syntax: Syntax, text: str, start: int, header: Header, states: Sequence[int] | None = None
) -> Cells:
    """The cells from `start` on, with the header's states unless others are given."""
    data = header.content.as_ascii(text)
    found = codecs.read_cells(syntax, memoryview(data)[start:], states or range(header.states))
    if isinstance(found, Fault):
        raise _explain(found, text, start + found.offset, header)
    return found


def write_cells(syntax: Syntax, lines: list[str], tree: Tree, *, multistate: bool = False) -> bytes:
    """A whole file: the lines of its header, then the cells."""
    data = None
    if syntax == "MACROCELL" or not _is_surely_too_large(syntax, tree):
        header = "".join(f"{line}\n" for line in lines).encode()
        data = codecs.write_cells(
            syntax, tree, header=header, limit=MAX_BYTES, multistate=multistate
        )
    if data is None:
        advice = "" if syntax == "MACROCELL" else "; save it as macrocell (.mc)"
        raise LimitError(f"the pattern is too large for this format{advice}")
    return data


def _is_surely_too_large(syntax: Syntax, tree: Tree) -> bool:
    x, y, width, height = tree.bounds or (0, 0, 0, 0)
    return (
        max(-x, -y, x + width, y + height) > 1 << MAX_COORDINATE_BITS
        or tree.block_count > _MAX_BLOCKS_SPELLED_OUT
        or (syntax == "PLAINTEXT" and (width + 1) * height > MAX_BYTES)
        or (syntax == "LIFE_106" and len("0 0\n") * tree.population > MAX_BYTES)
    )


def _explain(fault: Fault, text: str, offset: int, header: Header) -> LifeError:
    place = f"line {line_number(text, offset)}"
    if fault.kind == "STATE":
        return FormatError(f"{place}: {header.explain_state(fault.value)}")
    line_start = text.rfind("\n", 0, offset) + 1
    ahead = text[offset : offset + 50]
    message = (_LIMITS | _MISTAKES)[fault.kind].format(
        character=quoted(ahead[:1]),
        column=offset - line_start + 1,
        count=ahead.removesuffix(ahead.lstrip("0123456789")),
        line=quoted(text[line_start : line_start + 100].partition("\n")[0].strip()),
        value=fault.value,
    )
    return (LimitError if fault.kind in _LIMITS else FormatError)(f"{place}: {message}")
