"""Only until apgcode.py imports `quoted` from `messages`."""

from pylife.formats.messages import quoted

__all__ = ["quoted"]
