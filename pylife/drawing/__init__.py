"""Turning cells into text and colours: helpers for the authors of renderers."""

from pylife.lazy import lazy_exports

__all__, __getattr__, __dir__ = lazy_exports(__name__, __file__)
