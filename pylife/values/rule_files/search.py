"""Finding rule files."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import webencodings

from pylife.errors import ArgumentError, FileError, MissingFileError, RuleError
from pylife.values.rule_kinds.base import Parts

MAX_BYTES = 16 * 2**20


def own_folders() -> list[Path]:
    """Those in PYLIFE_RULES, then the user's pylife folder."""
    given = filter(None, os.environ.get("PYLIFE_RULES", "").split(os.pathsep))
    return [*map(Path, given), _data_folder("pylife") / "rules"]


def golly_folders() -> list[Path]:
    """Where Golly keeps the user's rules, then its own."""
    if sys.platform == "darwin":
        homes = [_data_folder("Golly"), *sorted(Path("/Applications").glob("[Gg]olly*"))]
        return [home / "Rules" for home in homes]
    named = os.path.expanduser("~/.golly"), "/usr/local/share/golly", "/usr/share/golly"
    return [Path(home, "Rules") for home in named]


def _data_folder(program: str) -> Path:
    import platformdirs

    return platformdirs.user_data_path(program)


def is_file_name(name: str) -> bool:
    """Whether a rule's name can be a file's, with no way out of the folder."""
    return bool(re.fullmatch(r"[^/\\:.\s][^/\\:]*", name)) and name.isprintable()


def find(name: str, where: Iterable[Path]) -> Parts | None:
    """The rule in the first of the folders that has a file of that name."""
    if path := _locate(name, where):
        kind, legend = read(path)
        return kind, legend._replace(name=name, by_name=True)
    return None


def read(path: str | os.PathLike[str]) -> Parts:
    """The rule in a file. Golly lets `Foo-shared.rule` lend colours and names to each `Foo-*`."""
    from pylife.values.rule_files import sections

    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"a rule file is given by its path, not {path!r}")
    path = Path(path)
    prefix = path.stem.rpartition("-")[0]
    shared = prefix and _locate(f"{prefix}-shared", [path.parent])
    try:
        return sections.read(_text_of(path), _text_of(shared) if shared else "")
    except RuleError as error:
        raise RuleError(f"{path}: {error}") from None


def _locate(name: str, where: Iterable[Path]) -> Path | None:
    paths = (folder / f"{name}.rule" for folder in where if is_file_name(name))
    return next(filter(os.path.isfile, paths), None)


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(error.errno, f"cannot read {path}: {error.strerror}") from None
    if data.startswith(b"PK\3\4"):
        raise RuleError("it is a zip file, and those are not supported: unpack it first")
    if len(data) > MAX_BYTES:
        raise RuleError(f"a rule file has at most {MAX_BYTES >> 20} MiB")
    return str(webencodings.decode(data, "utf-8")[0])
