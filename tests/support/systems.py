"""What some systems lack, for the tests that need it."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec

import pytest

WINDOWS = sys.platform == "win32"
HAS_SOLVER = bool(find_spec("pycryptosat"))  # which is not built for every Python
needs_solver = pytest.mark.skipif(not HAS_SOLVER, reason="needs the extra `search`")


def unix_only(what):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {what}")


def open_terminal():
    """The two ends of a new pseudo-terminal."""
    if WINDOWS:
        pytest.skip("Windows has no pseudo-terminals")
    return os.openpty()


def terminal_mode(descriptor):
    """Less what musl leaves in the unused special keys, and a flag that macOS sets by itself."""
    import termios

    *flags, keys = termios.tcgetattr(descriptor)
    flags[3] &= ~termios.PENDIN
    return *flags, keys[:17]


def limiting_files_to(size, **variables):
    """Options for a subprocess whose disk seems full. Python would cache truncated bytecode."""
    resource = pytest.importorskip("resource")
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | variables,
    }


def make_link(target, link):
    """Windows lets only some users, and Wine only pretends to."""
    with suppress(OSError):
        os.symlink(target, link)
    if WINDOWS and not os.path.islink(link):
        pytest.skip("this Windows has no symbolic links")


def move_user_folders(monkeypatch, folder):
    unix = "HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"
    for name in (*unix, "WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
