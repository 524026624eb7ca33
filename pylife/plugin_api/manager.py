"""pluggy's manager, taught to check plugins and their records, and to tell whose code failed."""

from __future__ import annotations

import atexit
import dataclasses
import errno
import inspect
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, NamedTuple

import pluggy

from pylife.errors import FormatError, LifeError, PluginError
from pylife.plugin_api import hookspecs
from pylife.plugin_api.records import Option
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


def _is_bug(error: Exception, allowed: tuple[type, ...]) -> bool:
    """False for a deliberate refusal, a full disk, a closed pipe and a lack of memory."""
    is_systems = isinstance(error, OSError) and error.errno in _SYSTEM_FAULTS
    return not is_systems and not isinstance(error, (LifeError, MemoryError, *allowed))


@contextmanager
def blaming(plugin: str, allowed: tuple[type, ...] = ()) -> Iterator[None]:
    """Lets bugs go on as they are, but marked as that plugin's."""
    try:
        yield
    except Exception as error:
        if _is_bug(error, allowed):
            blame(plugin, error)
        raise


def _blaming_wrapper(plugin: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, which is a hook's wrapper, within `blaming`."""

    def call(*arguments: Any, **keywords: Any) -> Generator[None, Any, Any]:
        with blaming(plugin):
            return (yield from function(*arguments, **keywords))

    return call


def _guarded(plugin: str, function: Callable[..., Any], *allowed: type) -> Callable[..., Any]:
    """`function`, whose bugs become a PluginError with the original as its cause."""

    @wraps(function, updated=())
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except Exception as error:
            if not _is_bug(error, allowed):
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


class NamedPlugin(NamedTuple):
    """A plugin, and the name that messages give it."""

    name: str
    plugin: object

    @classmethod
    def of(cls, plugin: object) -> NamedPlugin:
        """A module goes by its own name, and an object by its class's."""
        if isinstance(plugin, cls):
            return plugin
        return cls(getattr(plugin, "__name__", type(plugin).__name__), plugin)


class Manager(pluggy.PluginManager):
    """Errors leave a hook as they were raised, but marked for `describe`."""

    def __init__(self) -> None:
        super().__init__("pylife")
        self.add_hookspecs(hookspecs)

    def add_own_hooks(self, plugin: object) -> None:
        """Adds the hooks that a plugin defines. Do so for every plugin before adding any."""
        namespace = plugin if inspect.ismodule(plugin) else type(plugin)
        specs = {
            name: staticmethod(getattr(plugin, name))
            for name, value in inspect.getmembers(namespace, inspect.isfunction)
            if hasattr(value, "pylife_spec") and not hasattr(self.hook, name)
        }
        if specs:
            self.add_hookspecs(type("Hooks", (), specs))

    def add(self, name: str, plugin: object) -> str:
        """Registers a plugin and returns its unique name, or leaves it out with a PluginError."""
        key = f"{name}-{len(self.list_name_plugin())}" if self.has_plugin(name) else name
        try:
            self.register(plugin, key)
            self._check_spelling(name, plugin)
            self.check_pending()
            for hook in vars(hookspecs):
                unmarked = hook.startswith("pylife_") and hasattr(plugin, hook)
                if unmarked and self.parse_hookimpl_opts(plugin, hook) is None:
                    raise ValueError(f"{hook} in {name} needs the mark @pylife.hookimpl")
        except (pluggy.PluginValidationError, ValueError) as error:
            if self.has_plugin(key):
                self.unregister(name=key)
            raise PluginError(" ".join(str(error).split())) from None
        for caller in self.get_hookcallers(plugin) or ():
            for implementation in caller.get_hookimpls():
                if implementation.plugin is plugin:
                    wraps_others = is_wrapper(implementation)
                    mark = partial(_blaming_wrapper, name) if wraps_others else blaming(name)
                    replace_function(implementation, mark(implementation.function))
        return key

    def _check_spelling(self, name: str, plugin: object) -> None:
        """Refuses a function whose name is nearly that of a hook that the plugin lacks."""
        hooks = [hook for hook, caller in vars(self.hook).items() if caller.has_spec()]
        for own in (own for own in dir(plugin) if "life" in own.lower() and own not in hooks):
            if inspect.isroutine(getattr(plugin, own)):
                from difflib import get_close_matches

                close = get_close_matches(own.lower(), hooks, n=1, cutoff=0.85)
                if close and not hasattr(plugin, close[0]):
                    raise ValueError(f"unknown hook {own!r} in {name}: did you mean {close[0]}?")

    def call_each(self, hook: str, **arguments: Any) -> None:
        """Calls a hook on every plugin, where pluggy would stop at the first that raises."""
        caller = getattr(self.hook, hook)
        functions = {each: each.function for each in caller.get_hookimpls() if not is_wrapper(each)}
        waiting, errors = list(functions), []

        def call(implementation: pluggy.HookImpl, *values: Any, **keywords: Any) -> None:
            waiting.remove(implementation)
            replace_function(implementation, functions[implementation])
            try:
                implementation.function(*values, **keywords)
            except BaseException as error:
                errors.append(error)

        for implementation in functions:
            replace_function(implementation, partial(call, implementation))
        try:
            caller(**arguments)
        finally:
            while waiting:  # a wrapper raised before its yield
                call(waiting[-1], *(arguments[name] for name in waiting[-1].argnames))
        if errors:
            raise errors[0]


def is_wrapper(implementation: pluggy.HookImpl) -> bool:
    """Whether it runs around the other plugins' implementations, in pluggy's new or old style."""
    return implementation.wrapper or implementation.hookwrapper


def replace_function(implementation: pluggy.HookImpl, function: Callable[..., Any]) -> None:
    """pluggy has no other way to see which implementation gave a result or raised."""
    implementation.function = function  # type: ignore[misc]


Entry = tuple[str, Any]  # a plugin's name, and one of its records


def collect(
    hook: pluggy.HookCaller, kind: type, fail: Callable[[str, BaseException], None]
) -> Iterator[list[Entry]]:
    """Yields all the entries so far after each plugin, and last after any wrappers.

    Each plugin is asked by itself, so that one may `fail` and the others go on.
    """
    entries: list[Entry] = []
    wrapper = None
    for implementation in hook.get_hookimpls():
        name = implementation.plugin_name
        if is_wrapper(implementation):
            wrapper = name
            continue
        try:
            listed = _checked(implementation.function(), kind, hook.name)
            own = [_with_guards(name, record) for record in listed]
        except (Exception, SystemExit) as error:
            own = []
            fail(name, error)
        replace_function(implementation, own.copy)  # so that wrappers do not ask it again
        entries += [(name, record) for record in own]
        yield entries
    if wrapper is None:
        return
    try:
        records = [each for own in reversed(hook()) for each in _checked(own, kind, hook.name)]
    except (Exception, SystemExit) as error:
        fail(wrapper, error)
    else:
        known = {id(record): (name, record) for name, record in entries}
        yield [known.get(id(each)) or (wrapper, _with_guards(wrapper, each)) for each in records]


def _checked(records: Any, kind: type, hook: str) -> list[Any]:
    """A hook's answer as a list, if it holds only that kind of record."""
    listed = list(records or ())
    if records is None or not all(isinstance(record, kind) for record in listed):
        package = kind.__module__.partition(".")[0]
        nothing = ", but returned nothing" if records is None else ""
        raise PluginError(f"{hook} must return a list of {package}.{kind.__name__}{nothing}")
    return listed


def _with_guards(plugin: str, record: Any) -> Any:
    """The record, with errors in its functions reported as that plugin's."""
    if not dataclasses.is_dataclass(type(record)):
        return record
    values = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    changes: dict[str, Any] = {
        name: _guarded(plugin, value) for name, value in values.items() if callable(value)
    }
    if options := values.get("options"):
        changes["options"] = [_with_guarded_parse(plugin, option) for option in options]
    return dataclasses.replace(record, **changes) if changes else record


def _with_guarded_parse(plugin: str, option: Option) -> Option:
    if option.parse is None or option.parse in (int, float):
        return option
    return dataclasses.replace(option, parse=_guarded(plugin, option.parse, ValueError))
