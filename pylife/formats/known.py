"""The formats that there are, bundled or from plugins, and what each refuses to write."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache, partial
from importlib import import_module
from typing import Any, Literal

from pylife.errors import ArgumentError, FormatError
from pylife.formats import grids
from pylife.formats.content import Content
from pylife.old_pickles import public
from pylife.pattern import Pattern, tree_of
from pylife.rules.rule import Rule


@public
@dataclass(frozen=True, eq=False)
class Format:
    """A file format. It may be one that is only read, or only written.

    `detect` tells whether the bytes of a file, out of any gzip wrapping, are in this format.
    Without it, a file is read in this format if its name ends in one of the `suffixes`.
    """

    name: str
    description: str
    _: KW_ONLY
    suffixes: Sequence[str] = ()
    detect: Callable[[bytes], bool] | None = None
    read: Callable[[bytes], Pattern] | None = None
    write: Callable[[Pattern], bytes] | None = None

    def __post_init__(self) -> None:
        given = [self.suffixes] if isinstance(self.suffixes, str) else self.suffixes
        suffixes = tuple("." + suffix.lower().lstrip(".") for suffix in given)
        object.__setattr__(self, "suffixes", suffixes)
        if not (self.read or self.write):
            raise ArgumentError(f"the format {self.name} needs read, write or both")

    def has_suffix_of(self, path: str) -> bool:
        """Whether `path` ends in one of the suffixes, perhaps with `.gz` after it."""
        return path.lower().removesuffix(".gz").endswith(tuple(self.suffixes))


_HOLD_STATES_AND_EPOCH = ("rle", "macrocell")


def _write_checked(name: str, write: Callable[[Pattern, Rule], bytes], pattern: Pattern) -> bytes:
    rule, state = pattern.rule or Rule("B3/S23"), tree_of(pattern).highest_state
    # Even a format without rules must not quietly pass these off as Life on the plane.
    grids.join_rule(rule, pattern.topology)
    if pattern.topology:
        pattern.topology.check_fits(pattern.bbox)
    if state >= rule.states:
        raise FormatError(f"the pattern has cells in state {state}, which the rule {rule} lacks")
    check_state(name, rule, state)
    if name != "rle" and not rule.found_by_name:
        raise FormatError(
            f"{name} can only name a rule, and {rule} cannot be found by its name; "
            "use RLE, which holds the rule itself"
        )
    is_finite = pattern.topology and pattern.topology.box
    if rule.flashes and pattern.epoch % 2 and not is_finite and name not in _HOLD_STATES_AND_EPOCH:
        raise FormatError(
            f"{name} holds no generation, so it would lose that the background of {rule} is alive "
            "at this odd one; use RLE or macrocell"
        )
    return write(pattern, rule)


def check_state(name: str, rule: Rule, state: int) -> None:
    """Refuses a state that the format `name` would lose."""
    names_live_cells = name == "apgcode" and rule.base != rule
    if state > 1 and name not in _HOLD_STATES_AND_EPOCH and not names_live_cells:
        raise FormatError(
            f"{name} holds only live and dead cells, so it would lose state {state}; "
            "use RLE or macrocell"
        )


def input_for(format: Format, content: Content) -> Any:
    """What to give a format's `detect` and `read`. The bundled ones share the decoded text."""
    return content if format in BUNDLED else content.data


def _loading(module: str, function: str) -> Callable[..., Any]:
    """A function whose module loads on first use, so that the command starts quickly."""
    load = cache(lambda: getattr(import_module(f"pylife.formats.{module}"), function))
    return lambda *given: load()(*given)


def _on_bytes(module: str, function: str) -> Callable[[bytes | Content], Any]:
    on_content = _loading(module, function)
    return lambda data: on_content(data if isinstance(data, Content) else Content(data))


def _bundled(name: str, description: str, module: str, *suffixes: str, ending: str = "") -> Format:
    """From a module's `detect`, `read` and, given suffixes, `write`, each with that `ending`."""
    detect, read = _on_bytes(module, f"detect{ending}"), _on_bytes(module, f"read{ending}")
    write = partial(_write_checked, name, _loading(module, f"write{ending}")) if suffixes else None
    return Format(name, description, suffixes=suffixes, detect=detect, read=read, write=write)


# These say what they are. Both lists are in the order in which the formats are tried.
STANDARD = (
    _bundled("rle", "Run-length encoding.", "rle", ".rle"),
    _bundled("macrocell", "Golly's quadtrees.", "macrocell", ".mc"),
    _bundled("mcell", "Mirek's Cellebration.", "mcell"),
    _bundled("life106", "Life 1.06: listed cells.", "life10x", ".lif", ".life", ending="_pairs"),
    _bundled("life105", "Life 1.05: placed pictures.", "life10x", ending="_blocks"),
    _bundled("plaintext", "A picture in . and O.", "plaintext", ".cells", ".txt"),
    _bundled("apgcode", "Catagolue's name for an object.", "apgcode", ".apgcode", ".apg"),
)
# These take many things for cells, so plugins are asked before them. The last two must be named.
LENIENT = (
    _bundled("image", "An image of two colours, a pixel to a cell.", "images"),
    _bundled("npy", "A NumPy array.", "npy"),
    _bundled("frame", "What the ascii renderer prints.", "printed"),
    _bundled("typed", "A grid or coordinates, whichever accounts for every line.", "typed"),
    Format("coordinates", "Two numbers to a cell.", read=_on_bytes("typed", "read_coordinates")),
    Format("grid", "Rows of two marks: typed, CSV or JSON.", read=_on_bytes("typed", "read_grid")),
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
