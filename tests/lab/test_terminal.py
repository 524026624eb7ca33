"""The real command, in a pseudo-terminal."""

import os
import re
import select
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pyte
from systems import open_terminal, terminal_mode, unix_only

import pylife

PLAY = sys.executable, "-m", "pylife", "play"
PATIENCE = 60
# pyte does not know the keyboard protocol's or the mode queries' codes, and would print their ends.
UNKNOWN_CODES = re.compile(rb"\x1b\[(?:[<>][0-9]*u|\?[0-9]+\$p)")


class Terminal:
    def __init__(self, *arguments, piped=None):
        self.ours, self.theirs = open_terminal()
        self.settings = terminal_mode(self.theirs)
        self.screen, self.output = pyte.Screen(80, 24), b""
        self._stream = pyte.ByteStream(self.screen)
        self.process = subprocess.Popen(
            [*PLAY, *arguments],
            stdin=subprocess.PIPE if piped else self.theirs,
            stdout=self.theirs,
            stderr=subprocess.PIPE,
            env=os.environ | {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"},
        )
        if piped:
            with self.process.stdin as pipe:
                pipe.write(piped)

    def type(self, text):
        os.write(self.ours, text.encode())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while (waiting := select.select([self.ours], [], [], 0.02)[0]) or not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            if waiting:
                self.output += (data := os.read(self.ours, 1 << 16))
                self._stream.feed(UNKNOWN_CODES.sub(b"", data))

    def sees(self, words):
        self.until(lambda: words in "\n".join(self.screen.display))

    def draw_a_row(self):
        self.sees("Generation 0")
        self.type("\x1b[<0;27;12M\x1b[<32;31;12M\x1b[<0;31;12m")
        self.sees("Population 3")

    def ends_restored(self):
        """The exit status, once every mode that was switched is back as a shell wants it."""
        self.until(lambda: self.process.poll() is not None)
        self.until(lambda: True)
        modes = dict(re.findall(rb"\x1b\[\?([0-9]+)([hl])", self.output))
        assert {b"1000", b"1003", b"1006", b"1049"} <= modes.keys()
        assert {mode for mode, state in modes.items() if state == b"h"} == {b"25", b"7"}
        assert terminal_mode(self.theirs) == self.settings
        return self.process.returncode

    def recovered(self):
        said = re.fullmatch(rb"pylife: your drawing is kept in (.*)\n", self.process.stderr.read())
        return set(pylife.read(os.fsdecode(said[1])))

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with self.process:
            self.process.kill()
        for end in self.ours, self.theirs:
            with suppress(OSError):
                os.close(end)


def test_draw_step_and_quit(tmp_path):
    with Terminal() as terminal:
        terminal.draw_a_row()
        terminal.type("nn")
        terminal.sees("Generation 2  Population 3  period 2")
        terminal.type("q")
        terminal.sees("Save your drawing")
        terminal.type("d")
        assert terminal.ends_restored() == 0
        assert terminal.process.stderr.read() == b"" and not list(tmp_path.rglob("*.rle"))


def test_keys_sent_in_one_burst_go_to_the_dialogs_that_they_open(tmp_path):
    with Terminal() as terminal:
        terminal.sees("Generation 0")
        terminal.type("iglider\r\rg100\r\x13\tduck.rle\rq\x1b[C\r")
        assert terminal.ends_restored() == 0
    saved = pylife.read(tmp_path / "duck.rle")
    assert (saved.epoch, saved) == (100, pylife.lookup("glider").shift(24, 24))


def test_a_piped_pattern_leaves_the_keys_working_and_ctrl_c_exits_130():
    with Terminal("-", "--size", "20x10", piped=b"bo$2bo$3o!") as terminal:
        terminal.sees("20x10 torus")
        terminal.sees("Population 5")
        terminal.type("\x03")
        assert terminal.ends_restored() == 130


def test_sigterm_saves_the_drawing_and_restores_the_terminal():
    with Terminal() as terminal:
        terminal.draw_a_row()
        terminal.process.terminate()
        assert terminal.ends_restored() == 128 + signal.SIGTERM
        assert terminal.recovered() == {(0, 0), (1, 0), (2, 0)}


def test_a_hang_up_while_running_saves_the_drawing_as_it_was_drawn():
    with Terminal() as terminal:
        terminal.draw_a_row()
        terminal.type(" ")
        terminal.sees("period 2")
        os.close(terminal.ours)
        terminal.ours = -1
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.process.wait(PATIENCE) == 128 + signal.SIGHUP
        assert terminal.recovered() == {(0, 0), (1, 0), (2, 0)}


def test_without_a_terminal_it_points_to_run():
    done = subprocess.run(PLAY, stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"needs a terminal" in done.stderr and b"pylife run" in done.stderr


@unix_only("pseudo-terminals")
def test_in_a_notebook_it_refuses_although_it_is_given_a_terminal():
    from jupyter_client.manager import run_kernel

    messages = []
    with run_kernel() as client:
        cell = f"!{shlex.join(PLAY)}"
        client.execute_interactive(cell, output_hook=messages.append, timeout=PATIENCE)
    printed = "".join(message["content"].get("text", "") for message in messages)
    assert "a terminal that you can type in" in printed and "\x1b[?1049h" not in printed


def test_the_help_does_not_import_textual():
    command = sys.executable, "-X", "importtime", "-m", "pylife", "play", "--help"
    done = subprocess.run(command, capture_output=True, check=True)
    assert b"click" in done.stderr and b"textual" not in done.stderr
