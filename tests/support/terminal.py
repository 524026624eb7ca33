"""Running the real command, on a pipe or in a pseudo-terminal."""

import os
import select
import subprocess
import sys
import time

import pyte
import pytest
from systems import WINDOWS, open_terminal, terminal_mode

if not WINDOWS:
    import fcntl
    import termios

PATIENCE_SECONDS = 60
UNWANTED = "COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "COLORTERM", "TTY_COMPATIBLE", "TMUX"


def _environment(changes):
    kept = {name: value for name, value in os.environ.items() if name not in UNWANTED}
    return kept | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"} | changes


@pytest.fixture
def command(tmp_path):
    """Runs `pylife WORDS` in an empty folder. Keywords are environment variables."""

    def run(*words, **variables):
        return subprocess.run(
            [sys.executable, "-m", "pylife", *map(str, words)],
            cwd=tmp_path,
            env=_environment(variables),
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )

    return run


@pytest.fixture
def install(tmp_path):
    """Makes a plugin of some source, and returns the variables under which it is installed."""
    site = tmp_path / "site"

    def add(name, source):
        about = site / f"{name}-1.dist-info"
        about.mkdir(parents=True)
        (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[pylife]\n{name} = {name}\n")
        (site / f"{name}.py").write_text(f"import pylife\n{source}")
        return {"PYTHONPATH": str(site)}

    return add


class Terminal:
    """The command in a pseudo-terminal, and the screen that a user would see."""

    def __init__(self, words, size, folder, variables):
        self.screen = pyte.Screen(*size)
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)
        self._keyboard, inner = open_terminal()
        self._first_mode = terminal_mode(inner)
        self.resize(*size)
        # Opening its terminal makes it the new session's own, so that Ctrl-C arrives as a key.
        start = (
            "import os, runpy, signal; os.close(os.open(os.ttyname(0), os.O_RDWR));"
            "signal.signal(signal.SIGINT, signal.default_int_handler);"
            "signal.signal(signal.SIGTSTP, signal.SIG_DFL);"
            "runpy.run_module('pylife', run_name='__main__')"
        )
        self.process = subprocess.Popen(
            [sys.executable, "-c", start, *map(str, words)],
            stdin=inner,
            stdout=inner,
            stderr=inner,
            cwd=folder,
            env=_environment(variables),
            start_new_session=True,
        )
        os.close(inner)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def mode_is_restored(self):
        """Whether the terminal echoes and edits lines as it did at first."""
        return terminal_mode(self._keyboard) == self._first_mode

    def resize(self, columns, lines):
        size = b"".join(side.to_bytes(2, sys.byteorder) for side in (lines, columns, 0, 0))
        fcntl.ioctl(self._keyboard, termios.TIOCSWINSZ, size)
        self.screen.resize(lines, columns)

    def press(self, keys):
        os.write(self._keyboard, keys)

    def _read(self, deadline):
        """Takes in more output; False at its end."""
        ready = select.select([self._keyboard], [], [], max(deadline - time.monotonic(), 0))[0]
        assert ready and time.monotonic() < deadline, f"still waiting, with:\n{self.text}"
        try:
            data = os.read(self._keyboard, 1 << 16)
        except OSError:  # Linux's way to say that the other side has closed
            data = b""
        self.output += data
        self._stream.feed(data)
        return bool(data)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert self._read(deadline), f"it ended, with:\n{self.text}"

    def finish(self):
        """Reads to the end, and returns the exit status."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._read(deadline):
            pass
        return self.process.wait(PATIENCE_SECONDS)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)


@pytest.fixture
def terminal(tmp_path):
    """Starts `pylife WORDS` in a Terminal. Other keywords are environment variables."""
    started = []

    def start(*words, size=(60, 16), **variables):
        started.append(Terminal(words, size, tmp_path, variables))
        return started[-1]

    yield start
    for each in started:
        each.close()
