"""Checking the records that plugins return, and guarding the functions in them."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any

from pylife.errors import PluginError
from pylife.plugin_api.failures import guarded
from pylife.plugin_api.records import Option


def checked_records(records: Iterable[Any] | None, kind: type, hook: str) -> list[Any]:
    """A hook's answer as a list, if it holds only that kind of record."""
    listed = list(records or ())
    if not all(isinstance(record, kind) for record in listed):
        package = kind.__module__.partition(".")[0]
        raise PluginError(f"{hook} must return a list of {package}.{kind.__name__}")
    return listed


def with_guards(plugin: str, record: Any) -> Any:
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
