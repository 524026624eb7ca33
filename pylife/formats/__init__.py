"""Pattern files: reading them, writing them, and the record that describes a format."""

from pylife.formats.reading import parse, read
from pylife.formats.writing import check_holds, check_target, to_bytes, to_text, write

__all__ = ["check_holds", "check_target", "parse", "read", "to_bytes", "to_text", "write"]
