"""Tells cffi how to build the C core. setup.py runs this from the project's root."""

import re
from pathlib import Path

from cffi import FFI

ROOT = Path("csrc")

ffi = FFI()
for header in re.findall(r'#include "(.+)"', (ROOT / "pylife.h").read_text()):
    ffi.cdef((ROOT / header).read_text())
ffi.set_source(
    "pylife._core._native",
    '#include "pylife.h"',
    sources=sorted(str(path) for path in ROOT.glob("*/*.c") if path.parent.name != "tests"),
    depends=sorted(str(path) for path in ROOT.rglob("*.h")),
    include_dirs=[str(ROOT)],
    extra_compile_args=[
        "-std=gnu11",
        "-O3",
        "-g0",
        "-fno-wrapv",
        "-fvisibility=hidden",
        "-pthread",
    ],
    extra_link_args=["-pthread"],
)
