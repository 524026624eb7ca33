"""Tells cffi what the C core is made of. setup.py runs this from the project's root."""

import re
from pathlib import Path

from cffi import FFI

ROOT = Path("csrc")
SOURCES = [path for path in ROOT.glob("*/*.c") if path.parent.name != "tests"]
# The kernels take longest to compile, so they start first.
SOURCES.sort(key=lambda path: (b"kernel/loops.h" not in path.read_bytes(), path))

ffi = FFI()
for header in re.findall(r'#include "(.+)"', (ROOT / "pylife.h").read_text("utf-8")):
    ffi.cdef((ROOT / header).read_text("utf-8"))
ffi.set_source(
    "pylife._core._native",
    '#include "pylife.h"',
    sources=[path.as_posix() for path in SOURCES],
    include_dirs=[str(ROOT)],
)
