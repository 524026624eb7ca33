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
    """Less the unused places in its list of special keys, where musl leaves rubbish."""
    import termios

    *flags, keys = termios.tcgetattr(descriptor)
    return *flags, keys[:17]


def limiting_files_to(size):
    """A `preexec_fn` that makes the disk seem full."""
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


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
