"""Asking plugins for their records, checking those, and guarding the functions in them."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from pylife.errors import PluginError
from pylife.plugin_api.failures import guarded
from pylife.plugin_api.manager import is_wrapper, replace_function
from pylife.plugin_api.records import Option

if TYPE_CHECKING:
    import pluggy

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
    if not all(isinstance(record, kind) for record in listed):
        package = kind.__module__.partition(".")[0]
        raise PluginError(f"{hook} must return a list of {package}.{kind.__name__}")
    return listed


def _with_guards(plugin: str, record: Any) -> Any:
    """The record, with errors in its functions reported as that plugin's."""
    if not dataclasses.is_dataclass(type(record)):
        return record
    values = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    changes: dict[str, Any] = {
        name: guarded(plugin, value) for name, value in values.items() if callable(value)
    }
    if options := values.get("options"):
        changes["options"] = [_with_guarded_parse(plugin, option) for option in options]
    return dataclasses.replace(record, **changes) if changes else record


def _with_guarded_parse(plugin: str, option: Option) -> Option:
    if option.parse is None or option.parse in (int, float):
        return option
    return dataclasses.replace(option, parse=guarded(plugin, option.parse, allowed=ValueError))
