"""pluggy's manager, taught to check plugins and to tell whose code failed."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import pluggy

from pylife.errors import PluginError
from pylife.plugin_api import hookspecs
from pylife.plugin_api.failures import blaming, blaming_generator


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
    """Errors leave a hook as they were raised, but marked for `failures.describe`."""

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
                    marked = blaming_generator if is_wrapper(implementation) else blaming
                    replace_function(implementation, marked(name, implementation.function))
        return key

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
