"""The formats that there are: the bundled ones, and those of plugins."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, Literal, TypeVar

from pylife.errors import FormatError
from pylife.formats import apgcode, life10x, macrocell, mcell, plaintext, rle
from pylife.formats.content import Content
from pylife.formats.record import Format
from pylife.formats.writable import checked
from pylife.values.pattern import Pattern
from pylife.values.rule import Rule

_Result = TypeVar("_Result")


def _on_bytes(function: Callable[[Content], _Result]) -> Callable[[bytes | Content], _Result]:
    return lambda data: function(data if isinstance(data, Content) else Content(data))


def input_for(format: Format, content: Content) -> Any:
    """What to give a format's `detect` and `read`. The bundled ones share the decoded text."""
    return content if format in BUNDLED else content.data


def _bundled(
    name: str,
    description: str,
    detect: Callable[[Content], bool],
    read: Callable[[Content], Pattern],
    write: Callable[[Pattern, Rule], bytes] | None = None,
    *suffixes: str,
) -> Format:
    return Format(
        name,
        description,
        suffixes=suffixes,
        detect=_on_bytes(detect),
        read=_on_bytes(read),
        write=checked(name, write) if write else None,
    )


def _on_demand(name: str, description: str, module: str, read: str = "read") -> Format:
    """A format that is only read, whose module is left out of the command's start.

    One that is not its module's own `read` is used only when it is asked for by name.
    """
    path = f"pylife.formats.{module}"
    return _bundled(
        name,
        description,
        lambda content: read == "read" and import_module(path).detect(content),
        lambda content: getattr(import_module(path), read)(content),
    )


# These say what they are. Both lists are in the order in which the formats are tried.
STANDARD = (
    _bundled("rle", "Run-length encoding.", rle.detect, rle.read, rle.write, ".rle"),
    _bundled(
        "macrocell", "Golly's quadtrees.", macrocell.detect, macrocell.read, macrocell.write, ".mc"
    ),
    _bundled("mcell", "Mirek's Cellebration.", mcell.detect, mcell.read),
    _bundled(
        "life106",
        "Life 1.06: a line for each cell.",
        life10x.detect_pairs,
        life10x.read_pairs,
        life10x.write_pairs,
        ".lif",
        ".life",
    ),
    _bundled("life105", "Life 1.05: placed pictures.", life10x.detect_blocks, life10x.read_blocks),
    _bundled(
        "plaintext",
        "A picture in . and O.",
        plaintext.detect,
        plaintext.read,
        plaintext.write,
        ".cells",
        ".txt",
    ),
    _bundled(
        "apgcode",
        "Catagolue's name for an object.",
        lambda content: apgcode.looks_like(content.first_data_line),
        lambda content: apgcode.read(content.text),
        apgcode.write,
        ".apgcode",
        ".apg",
    ),
)
# These take many things for cells, so plugins are asked before them.
LENIENT = (
    _on_demand("image", "An image of two colours, a pixel to a cell.", "images"),
    _on_demand("npy", "A NumPy array.", "npy"),
    _on_demand("frame", "What the ascii renderer prints.", "frames"),
    _on_demand("typed", "A grid or coordinates, whichever accounts for every line.", "typed"),
    _on_demand("coordinates", "A pair of numbers for each cell.", "typed", "read_coordinates"),
    _on_demand("grid", "Rows of two marks: typed, CSV or JSON.", "typed", "read_grid"),
)
BUNDLED = STANDARD + LENIENT


def from_plugins() -> Sequence[Format]:
    """The formats of the installed plugins. Loading those takes time, so this is asked last."""
    from pylife.plugin_api.registry import installed

    return list(installed().formats)


def known_formats() -> Iterator[Format]:
    """Every format. Plugins load only once the bundled ones have been passed over."""
    yield from BUNDLED
    yield from from_plugins()


def format_named(name: str | Format, use: Literal["read", "write"]) -> Format:
    """The format with that name or suffix, which must be fit for the use."""
    given = isinstance(name, Format)
    key = (name.name if isinstance(name, Format) else str(name)).lower()
    names = []
    for known in [name] if isinstance(name, Format) else known_formats():
        if getattr(known, use):
            if key == known.name.lower() or f".{key.lstrip('.')}" in known.suffixes:
                return known
            names.append(known.name)
    choices = "" if given else f"; choose from {', '.join(names)}"
    raise FormatError(f"cannot {use} the format {key!r}{choices}")
