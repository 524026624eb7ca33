"""Pattern files: reading them, writing them, and the record that describes a format."""

from pylife.formats.files import write_all
from pylife.formats.known import BUNDLED, Format, known_formats
from pylife.formats.reading import parse, read
from pylife.formats.writing import check_holds, check_target, to_bytes, to_text, write

__all__ = [
    "BUNDLED",
    "Format",
    "check_holds",
    "check_target",
    "known_formats",
    "parse",
    "read",
    "to_bytes",
    "to_text",
    "write",
    "write_all",
]
