"""Filming a run, and painting the film as images or a web page."""

from pylife.lazy import lazy_exports

__all__, __getattr__, __dir__ = lazy_exports(__name__, __file__)
