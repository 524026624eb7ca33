"""Format: the record that describes a file format, bundled or from a plugin."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from pylife.arguments import public
from pylife.errors import ArgumentError
from pylife.values.pattern import Pattern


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
