"""Finding rule files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import webencodings

from pylife import system
from pylife.errors import RuleError, reporting
from pylife.rules.files import SUFFIXES
from pylife.rules.kinds import Parts

if TYPE_CHECKING:
    from pylife.rules.files.sections import Looks

MAX_BYTES = 16 * 2**20


def own_folders() -> list[Path]:
    """Those in PYLIFE_RULES, then the user's pylife folder."""
    given = filter(None, os.environ.get("PYLIFE_RULES", "").split(os.pathsep))
    return [*map(Path, given), system.data_folder("pylife") / "rules"]


def golly_folders() -> list[Path]:
    """Where Golly keeps the user's rules, then its own."""
    return [home / "Rules" for home in system.golly_homes()]


def is_file_name(name: str) -> bool:
    """Whether a rule's name can be a file's, with no way out of the folder."""
    return bool(re.fullmatch(r"[^/\\:.\s][^/\\:]*", name)) and name.isprintable()


def find(name: str, folders: Iterable[Path]) -> Iterator[Parts | Looks]:
    """What each file of that name in the folders holds."""
    for folder, suffix in product(folders, SUFFIXES if is_file_name(name) else ()):
        if os.path.isfile(path := folder / f"{name}{suffix}"):
            found = read(path)
            if isinstance(found, tuple):
                found = found[0], found[1]._replace(name=name, by_name=True)
            yield found


def read(path: Path) -> Parts | Looks:
    """What a file holds. Golly lets `Foo-shared.rule` lend colours and names to each `Foo-*`."""
    from pylife.rules.files import sections

    prefix, suffix = path.stem.rpartition("-")[0], path.suffix.lower()
    try:
        text = _text_of(path)
        if suffix in SUFFIXES[1:] and not text.lstrip().startswith("@RULE"):
            heading = f"@RULE {'-'.join(path.stem.split())}\n@{suffix[1:].upper()}\n"
            colors = _text_if_any(path.with_suffix(".colors"))
            colors = colors and "@COLORS\n" + re.sub(r"(?m)^[ \t]*[a-z]+ *= *", "", colors)
            return sections.read(heading + text, colors, first_line=-1)
        return sections.read(text, prefix and _text_if_any(path.with_name(f"{prefix}-shared.rule")))
    except RuleError as error:
        raise RuleError(f"{path}: {error}") from None


def _text_if_any(path: Path) -> str:
    return _text_of(path) if os.path.isfile(path) else ""


def _text_of(path: Path) -> str:
    with reporting("read", str(path)), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if data.startswith(b"PK\3\4"):
        raise RuleError("it is a zip file, and those are not supported: unpack it first")
    if len(data) > MAX_BYTES:
        raise RuleError(f"a rule file has at most {MAX_BYTES >> 20} MiB")
    return str(webencodings.decode(data, "utf-8")[0])
