"""Pattern files: RLE, plaintext, Life 1.05 and 1.06, macrocell, MCell and apgcodes."""

from pylife.formats.reading import parse, read
from pylife.formats.writing import check_target, to_bytes, to_text, write

__all__ = ["check_target", "parse", "read", "to_bytes", "to_text", "write"]
