"""Steering a run on a terminal."""

import re
import shlex
import signal
import time

import pytest

import pylife

# A renderer that knows nothing of keys, and an observer of what they do.
LINES = """
class Lines:
    @pylife.hookimpl
    def pylife_frame(self, frame):
        print(f"<{frame.epoch}>", flush=True)

class Redrawn(Lines):
    @pylife.hookimpl
    def pylife_redraw(self, frame):
        run = frame.run
        print(f"<again {frame.epoch} {run.paused} {run.delay:g} {run.every}>", flush=True)

@pylife.hookimpl
def pylife_renderers():
    return [pylife.Renderer("lines", "", Lines), pylife.Renderer("redrawn", "", Redrawn)]
"""


@pytest.fixture
def started(terminal, install):
    def start(renderer, *words):
        screen = terminal("--renderer", renderer, *words, **install("lines", LINES))
        screen.wait_for(lambda: b"<0>" in screen.output)
        return screen

    return start


def notes(screen):
    return re.findall("<(.*?)>", screen.output.decode())


def test_any_renderer_gets_the_keys(started):
    screen = started("lines", "glider", "--delay", 1000)
    screen.press(b"n\x1b[1;2P\x1bOQx nnq")  # F1 and F2 hold the letters P and Q
    assert screen.finish() == 0
    assert notes(screen) == ["0", "1", "2", "3"]
    assert b"space pause" in screen.output
    assert screen.mode_is_restored


def test_keys_and_resizes_redraw_without_a_new_frame(started):
    screen = started("redrawn", "glider", "--delay", 1000)
    screen.press(b" ")
    screen.wait_for(lambda: len(notes(screen)) == 2)
    screen.resize(50, 10)
    screen.wait_for(lambda: len(notes(screen)) == 3)
    screen.press(b" q")
    assert screen.finish() == 0
    assert notes(screen) == ["0", *["again 0 True 1000 1"] * 2, "again 0 False 1000 1"]


RESIZED_ASIDE = """
import signal, threading

@pylife.hookimpl
def pylife_frame():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGWINCH]).start()
"""


def test_a_resize_redraws_though_its_signal_does_not_interrupt_the_wait(terminal, install):
    variables = install("lines", LINES + RESIZED_ASIDE)
    screen = terminal("--renderer", "redrawn", "glider", "--delay", 1000, **variables)
    screen.wait_for(lambda: len(notes(screen)) == 2)
    screen.press(b"q")
    assert screen.finish() == 0
    assert notes(screen) == ["0", "again 0 False 1000 1"]


def test_plus_shortens_the_delay_then_skips_and_minus_undoes_it(started):
    screen = started("redrawn", "block", "--delay", 0.04)
    screen.press(b" +=++-----q")
    assert screen.finish() == 0
    speeds = [note.split(" ", 3)[3] for note in notes(screen) if "True" in note]
    there = ["0.04 1", "0.02 1", "0.01 1", "0.01 2"]
    assert speeds == [*there, "0.01 4", *reversed(there), "0.08 1"]


def test_a_key_cuts_a_long_step_short(started):
    for patience in 0.2, 1, 5:  # until the key comes after the step has begun
        screen = started("lines", "soup", "--size", 999, "--rule", "B3/S236", "--every", "1e15")
        time.sleep(patience)
        screen.press(b"nq")
        assert screen.finish() == 0
        if int(notes(screen)[-1]) > 1:
            return
    pytest.fail("no step was under way")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal(started, name):
    screen = started("lines", "glider", "--delay", 1000)
    assert not screen.mode_is_restored
    screen.process.send_signal(number := signal.Signals[name])
    assert screen.finish() == 128 + number
    assert screen.mode_is_restored
    assert b"Replay: pylife run" in screen.output


def test_the_replay_line_gives_the_same_soup(terminal, command):
    screen = terminal("--delay", 1000, "--rule", "Day & Night", size=(100, 12))
    screen.wait_for(lambda: "quit" in screen.screen.display[-1])
    screen.press(b"q")
    assert screen.finish() == 0
    last_frame, replay = screen.output.decode().split("\x1b[?1049l")[-1].split("Replay: pylife ")
    assert "--size 100x22 --seed" in replay
    again = command(*shlex.split(replay), "-g", 0).stdout
    assert f" {again.count('*'):,} " in last_frame


def test_p_carries_the_world_into_the_app(terminal):
    screen = terminal("r-pentomino", "--delay", 1000, size=(100, 30))
    screen.wait_for(lambda: "quit" in screen.screen.display[-1])
    screen.press(b"n" * 37 + b"p")
    screen.wait_for(lambda: b"Replay" in screen.output)
    world = pylife.World(pylife.lookup("r-pentomino"))
    world.step(37)
    screen.screen.reset()
    screen.wait_for(lambda: screen.output.count(b"\x1b[?1049h") == 2)
    screen.wait_for(lambda: re.search(rf"(?s)\b37\b.*\b{world.population}\b", screen.text))
    screen.press(b"q")
    assert screen.finish() == 0
    assert screen.mode_is_restored


def test_info_draws_its_chart_on_a_terminal(terminal):
    screen = terminal("info", "r-pentomino")
    assert screen.finish() == 0
    assert b"Population by generation" in screen.output
