"""From a Pattern to text or a file."""

import os

from pylife.errors import ArgumentError, FormatError, PluginError
from pylife.formats import files
from pylife.formats.files import write_in_pieces
from pylife.formats.known import BUNDLED, Format, check_state, format_named, known_formats
from pylife.pattern import Pattern
from pylife.rules.rule import Rule
from pylife.topology import Topology


def write(pattern: Pattern, path: files.Path, format: str | Format | None = None) -> None:
    """Saves a pattern in the format of the path's suffix, gzipped if `.gz` follows that.

    The file is replaced whole or not at all.
    """
    name = files.path_text(path)
    data = to_bytes(pattern, format or _format_of_path(name))
    with files.replacing(name) as file:
        write_in_pieces(file, data, gzipped=name.lower().endswith(".gz"))


def check_target(path: files.Path) -> None:
    """Refuses, before a long run, a path with an unknown suffix or in an unwritable place."""
    _format_of_path(files.path_text(path))
    files.check_writable(path)


def check_holds(
    path: files.Path, rule: Rule, topology: Topology | None = None, epoch: int = 0
) -> None:
    """As `check_target`, and refuses a format that could not hold what such a world becomes."""
    check_target(path)
    target = _format_of_path(files.path_text(path))
    if target in BUNDLED:  # a plugin's may refuse an empty pattern and take others
        to_bytes(Pattern(rule=rule, topology=topology, epoch=epoch), target)
        check_state(target.name, rule, rule.states - 1)


def to_text(pattern: Pattern, format: str | Format = "rle") -> str:
    """A pattern as "rle", "macrocell", "plaintext", "life106", "apgcode" or a plugin's format."""
    target = format_named(format, "write")
    try:
        return to_bytes(pattern, target).decode()
    except UnicodeDecodeError:
        raise FormatError(f"the format {target.name} is not text; use write()") from None


def to_bytes(pattern: Pattern, format: str | Format = "rle") -> bytes:
    """What a file in that format would hold."""
    if not isinstance(pattern, Pattern):
        raise ArgumentError(
            f"only a Pattern can be written, not {type(pattern).__name__}; a World's is .cells"
        )
    target = format_named(format, "write")
    assert target.write
    data = target.write(pattern)
    if not isinstance(data, bytes | bytearray):
        raise PluginError(f"the format {target.name} must write bytes, not {type(data).__name__}")
    return bytes(data)


def _format_of_path(name: str) -> Format:
    suffixes: list[str] = []
    for known in known_formats():
        if known.write and known.has_suffix_of(name):
            return known
        suffixes += known.suffixes[:1] if known.write else []
    if files.descriptor_named(name) is not None:
        return format_named("rle", "write")
    raise FormatError(
        f"{os.path.basename(name) or name!r} does not end in the suffix of a format that pylife "
        f"writes: {', '.join(suffixes)}, each perhaps with .gz"
    )
