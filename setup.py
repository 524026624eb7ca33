"""Finds the packages, and builds the C core with the system's compiler or else with PyPI's.

To build for another system, name it in _PYTHON_HOST_PLATFORM (such as `win-amd64`), and give the
folders of its Python's headers and libraries in CFLAGS and LDFLAGS.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

FLAGS = ["-std=gnu11", "-O3", "-g0", "-DNDEBUG", "-fPIC", "-fvisibility=hidden"]

# A Mac's Python may serve two processors, but compiling for both would take twice as long.
if "universal" in sysconfig.get_platform():
    os.environ["_PYTHON_HOST_PLATFORM"] = f"macosx-11.0-{platform.machine()}"
SYSTEM, *_, MACHINE = (sysconfig.get_platform().replace("win32", "win-x86")).split("-")
# Free-threaded Python has no stable ABI, so it gets a wheel of its own.
FREE_THREADED = sysconfig.get_config_var("Py_GIL_DISABLED")
if MACHINE in ("x86", "i386", "i686") or sys.maxsize < 2**32:
    sys.exit("pylife needs a 64-bit Python")

if SYSTEM == "win":
    ZIG_SYSTEM = "windows-gnu"
    # Python's headers work these out only for Microsoft's compiler, which cannot build the core.
    TARGET_FLAGS = ["-DMS_WIN64=", *(["-DPy_GIL_DISABLED=1"] if FREE_THREADED else [])]
    LIBRARY = f"python3{sys.version_info.minor}t" if FREE_THREADED else "python3"
    LINK_FLAGS = ["-shared", f"-l{LIBRARY}", f"-L{Path(sys.base_prefix, 'libs')}"]
elif SYSTEM == "macosx":
    ZIG_SYSTEM = "macos.11.0"
    TARGET_FLAGS = ["-arch", MACHINE]
    LINK_FLAGS = ["-shared", "-undefined", "dynamic_lookup"]
else:
    MUSL = "musl" in sysconfig.get_config_var("HOST_GNU_TYPE")
    ZIG_SYSTEM = f"{SYSTEM}-musl" if MUSL else "linux-gnu.2.17" if SYSTEM == "linux" else SYSTEM
    TARGET_FLAGS = ["-pthread"]
    LINK_FLAGS = ["-shared"]

# A target is named even for this machine, or zig would use instructions that only it may have.
ZIG_MACHINE = {"amd64": "x86_64", "arm64": "aarch64"}.get(MACHINE, MACHINE)
ZIG = [sys.executable, "-m", "ziglang", "cc", "-target", f"{ZIG_MACHINE}-{ZIG_SYSTEM}"]

TRIAL = """
#include <pthread.h>
#include <stdatomic.h>
#if __GNUC__ < 10 && !__clang__
#error "too old for the kernels"
#endif
int trial;
"""


def setting(name: str) -> list[str]:
    return shlex.split(os.environ.get(name, ""))


def works(compiler: list[str]) -> bool:
    with TemporaryDirectory() as folder:
        source = Path(folder, "trial.c")
        source.write_text(TRIAL)
        command = [*compiler, *FLAGS, *TARGET_FLAGS, source, *LINK_FLAGS, "-o", f"{folder}/trial"]
        return subprocess.run(command, capture_output=True).returncode == 0


def choose_compiler() -> list[str]:
    # Another system's clang would accept a Mac's flags, and build for its own system all the same.
    if SYSTEM == "win" or (SYSTEM == "macosx" and platform.system() != "Darwin"):
        return ZIG
    offered = setting("CC"), ["cc"], ["gcc"], ["clang"]
    return next((cc for cc in offered if cc and shutil.which(cc[0]) and works(cc)), ZIG)


COMPILER = choose_compiler()


class BuildCore(build_ext):
    """Compiles on every core, with the same commands on every system."""

    def get_ext_filename(self, fullname: str) -> str:
        if SYSTEM == "win":
            return os.path.join(*fullname.split(".")) + ".pyd"
        return super().get_ext_filename(fullname)

    def build_extension(self, ext: Extension) -> None:
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            sys.exit(
                "This Python lacks its headers: install python3-dev or python3-devel, or use uv"
            )
        compiler = [*COMPILER, *TARGET_FLAGS]
        flags = [
            *FLAGS,
            *setting("CFLAGS"),
            *(f"-D{name}={value or ''}" for name, value in ext.define_macros),
            *(f"-I{folder}" for folder in ext.include_dirs + self.include_dirs),
        ]
        module = Path(self.get_ext_fullpath(ext.name))
        with TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:

            def compile_source(number: int, source: str) -> str:
                made = os.path.join(folder, f"{number}.o")
                subprocess.run([*compiler, *flags, "-c", source, "-o", made], check=True)
                return made

            objects = list(pool.map(compile_source, range(len(ext.sources)), ext.sources))
            # Linked aside, because a linker for Windows leaves other files beside its output.
            linked = Path(folder, module.name)
            command = [*compiler, "-O3", *objects, *setting("LDFLAGS"), *LINK_FLAGS, "-o", linked]
            subprocess.run(command, check=True)
            self.mkpath(str(module.parent))
            self.copy_file(str(linked), str(module))


setup(
    packages=[
        *find_packages(include=["pylife*"]),
        "pylife.plugins",
        *(f"pylife.plugins.{name}" for name in find_packages("plugins")),
    ],
    package_dir={"pylife": "pylife", "pylife.plugins": "plugins"},
    setup_requires=["ziglang>=0.17,<0.18"] if COMPILER is ZIG and not find_spec("ziglang") else [],
    cffi_modules=["csrc/build_ffi.py:ffi"],
    cmdclass={"build_ext": BuildCore},
    options={} if FREE_THREADED else {"bdist_wheel": {"py_limited_api": "cp310"}},
)
