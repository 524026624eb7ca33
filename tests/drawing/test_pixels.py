"""The pixels renderer, on terminals that answer as real ones do."""

import base64
import io
import re

import pytest
from PIL import Image
from terminal import command, terminal

__all__ = ["command", "terminal"]

BLOCK = "block", "--size", "4x4", "-g", 1, "--delay", 0, "--renderer", "pixels"
CHARACTER = b"\x1b[6;10;5t"  # 5 pixels wide and 10 high


def answered(screen, answers):
    screen.wait_for(lambda: b"\x1b[c" in screen.output)
    screen.press(answers)
    return screen.finish()


def test_kitty(terminal):
    screen = terminal(*BLOCK, "--option=alive=red", size=(60, 9))
    assert answered(screen, b"\x1b_Gi=31;OK\x1b\\" + CHARACTER + b"\x1b[?62;c") == 0
    *shown, kept = re.findall(rb"\x1b_Ga=T[^;]*;(.*?)\x1b\\", screen.output)
    image = Image.open(io.BytesIO(base64.b64decode(kept))).convert("RGB")
    assert shown == [kept] * 2 and image.size == (80, 80)
    assert (4 * 19**2, (255, 0, 0)) in image.getcolors()


def test_sixels_keep_within_what_the_terminal_allows(terminal):
    screen = terminal(*BLOCK, "--rule", "B3/S23/C100")
    assert answered(screen, b"\x1b[?1;0;16S\x1b[?2;0;64;64S\x1b[?63;4;22c") == 0
    assert screen.output.count(b'\x1bP0;1q"1;1;60;60#') == 3
    assert max(map(int, re.findall(rb"#(\d+)", screen.output))) == 15


def test_a_terminal_with_neither_is_told_so(terminal):
    screen = terminal(*BLOCK)
    assert answered(screen, b"\x1b[?4;1c") == 2
    assert b"neither kitty nor sixel" in screen.output and screen.mode_is_restored


@pytest.mark.parametrize("protocol", ["auto", "kitty"])
def test_a_pipe_is_refused(command, protocol):
    done = command(*BLOCK, f"--option=protocol={protocol}")
    assert (done.returncode, done.stdout) == (2, "") and "on a terminal" in done.stderr


@pytest.mark.parametrize("variables", [{"TMUX": "/a,1,0"}, {"TERM": "screen-256color"}])
def test_tmux_is_sent_nothing_that_it_would_take_for_a_title(terminal, variables):
    asked = terminal(*BLOCK, **variables)
    assert answered(asked, b"\x1b[?1;2c") == 2
    told = terminal(*BLOCK, "--option=protocol=kitty", **variables)
    assert told.finish() == 2
    for screen in asked, told:
        assert b"\x1b_" not in screen.output and b"tmux" in screen.output
    assert answered(terminal(*BLOCK, **variables), b"\x1b[?1;2;4c") == 0
