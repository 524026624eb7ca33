"""Saying which plugin failed, and on what line, in the same way wherever it happened."""

from __future__ import annotations

import atexit
import errno
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from pylife.errors import FormatError, LifeError, PluginError
from pylife.text import plain_text

_SYSTEM_FAULTS = errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def describe(error: BaseException, failed: str = "failed") -> str:
    """What to tell the user about any error. A plugin's has the plugin's name and the place."""
    if blamed := getattr(error, "_blamed", None):
        plugin, summary = blamed
        return plain_text(f"the plugin {plugin} {failed}: {summary}")
    if isinstance(error, FormatError):  # it may end in an example of several lines
        return "\n".join(map(plain_text, str(error).split("\n")))
    if isinstance(error, LifeError):
        return plain_text(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.strerror:
        return plain_text(": ".join(map(str, filter(None, [error.filename, error.strerror]))))
    return _summary(error)


def blame(plugin: str, error: BaseException) -> None:
    """Marks `error` as that plugin's, unless a plugin that it called is already to blame."""
    keep_traceback(error)
    vars(error).setdefault("_blamed", (plugin, _summary(error)))


def keep_traceback(error: BaseException) -> None:
    """With PYLIFE_TRACEBACK set, prints it at exit, when the screen has been given back."""
    already_kept = any(hasattr(each, "_blamed") for each in (error, error.__cause__))
    if os.environ.get("PYLIFE_TRACEBACK") and not already_kept:
        import traceback

        atexit.register(traceback.print_exception, error)


def is_bug(error: BaseException) -> bool:
    """False for a deliberate refusal, a full disk, a closed pipe and a lack of memory."""
    if isinstance(error, OSError) and error.errno in _SYSTEM_FAULTS:
        return False
    return isinstance(error, Exception) and not isinstance(error, LifeError | MemoryError)


@contextmanager
def _blaming(plugin: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if is_bug(error):
            blame(plugin, error)
        raise


def blaming(plugin: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, whose bugs go on as they are, but marked as that plugin's."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        with _blaming(plugin):
            return function(*arguments, **keywords)

    return call


def blaming_generator(plugin: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """As `blaming`, for a generator function such as a hook wrapper."""

    def call(*arguments: Any, **keywords: Any) -> Generator[None, Any, Any]:
        with _blaming(plugin):
            return (yield from function(*arguments, **keywords))

    return call


def guarded(
    plugin: str, function: Callable[..., Any], allowed: type = LifeError
) -> Callable[..., Any]:
    """`function`, whose bugs become a PluginError with the original as its cause."""

    @wraps(function, updated=())
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except Exception as error:
            if isinstance(error, allowed) or not is_bug(error):
                raise
            blame(plugin, error)
            raise PluginError(describe(error)) from error

    return call


def _summary(error: BaseException) -> str:
    kind = "" if isinstance(error, LifeError) else type(error).__name__
    return plain_text(": ".join(filter(None, [kind, str(error)])) + _place(error))


def _place(error: BaseException) -> str:
    """The last line that ran in the plugin's own package, rather than in a library below it."""
    from traceback import walk_tb

    own, place = None, ""
    for frame, line in walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "")
        package = module.partition(".")[0]
        caller = package in ("pylife", "pluggy", "click", "importlib", "contextlib")
        if own is None and (not caller or module.startswith("pylife.plugins.")):
            own = package
        if package == own:
            place = f" ({frame.f_code.co_filename}, line {line})"
    return place
