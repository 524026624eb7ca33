"""Packages whose names load on first use, so that the command starts quickly."""

import sys
from collections.abc import Callable
from importlib import import_module


def lazy_exports(
    package: str, path: str
) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__all__`, `__getattr__` and `__dir__`, from the imports in its `.pyi` file."""
    with open(path.rpartition(".")[0] + ".pyi", "rb") as stub:
        imports = [line.decode().split() for line in stub if line.startswith(b"from ")]
    homes = {name: home for _, home, _, name, *_ in imports}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(homes[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return list(homes), find, lambda: list(homes)
