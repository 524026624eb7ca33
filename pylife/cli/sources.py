"""What PATTERN names, and checking where a result is to go."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from pylife import formats
from pylife.cli.exits import say
from pylife.errors import FileError, FormatError, LifeError, PluginError

if TYPE_CHECKING:
    from pylife.plugin_api.records import Seed
    from pylife.values.pattern import Pattern

_APGCODE = r"x[spq][0-9]+_[0-9a-z]*"
_RLE_TEXT = r"(?s)\s*(#|x\s*=).*!.*|.*\n.*|(?=.*[$!])[0-9bo$.A-Xp-y\s]*!?\s*|([0-9]+[bo]+)+"


def _is_file(source: str) -> bool:
    return source == "-" or (os.path.exists(source) and not os.path.isdir(source))


def seed_named(source: str) -> Seed | None:
    """The seed that PATTERN names; None if it is standard input, a file or the cells themselves."""
    if _is_file(source) or re.fullmatch(_APGCODE, source):
        return None
    from pylife.plugin_api.registry import installed

    if source in installed().seeds:
        return installed().seeds[source]
    if re.fullmatch(_RLE_TEXT, source):
        return None
    from pylife.cli.advice import about_unknown_pattern

    raise PluginError(about_unknown_pattern(source))


def read_cells(source: str, format: str | None, **given: Any) -> Pattern:
    """The pattern in standard input, in a file, or in PATTERN's own text. `given` is for `read`."""
    if source == "-":
        if sys.__stdin__ is None:
            raise FileError(0, "cannot read standard input: it is closed")
        return formats.read(
            sys.stdin.buffer, format, warn=partial(_warn, "standard input"), **given
        )
    if _is_file(source):
        return formats.read(source, format, warn=partial(_warn, source), **given)
    if re.fullmatch(r"[0-9bo]*(bb|oo)[0-9bo]*!", source):
        say("this RLE has one row; if the shell took its $ signs, put it in 'single quotes'")
    return formats.parse(source, format, warn=say, **given)


def image_settings(source: str | None, settings: dict[str, str]) -> dict[str, str]:
    """Takes out `alive` if PATTERN is an image with that colour. Renderers have an `alive` too."""
    with suppress(LifeError):
        if "alive" in settings and source and os.path.isfile(source):
            has_color = formats.read(source, "image", alive=settings["alive"])
            return {"alive": settings.pop("alive")} if has_color else {}
    return {}


def _warn(name: str, message: str) -> None:
    say(f"{name}: {message}")


def check_target(source: str, target: str) -> None:
    """Refuses, before any work, a file that the cells cannot be saved in."""
    try:
        formats.check_target(target)
    except FormatError:
        from pylife.cli.advice import about_picture_target

        if advice := about_picture_target(source, target):
            raise FormatError(advice) from None
        raise
