"""The ascii and rich renderers, as a user's pipe or terminal sees them."""

import io
import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from rich.console import Console
from systems import open_terminal, unix_only

import pylife
from pylife import drawing

ENTER, LEAVE, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"
DOTS = {"█": 2, "▀": 1, "▄": 1} | {chr(0x2800 + code): code.bit_count() for code in range(256)}
ASCII = "--renderer", "ascii"
GUN = "gosper-glider-gun", "-g", 600, "--every", 30, "--delay", 0
FAILS_LATER = """
@pylife.hookimpl
def pylife_frame(frame):
    if frame.epoch == 2:
        raise RuntimeError("no more")
"""


def dots(text):
    return sum(DOTS.get(character, 0) for character in text)


def frames_of(screen):
    """Each whole frame that rich drew, as (generation, population, text)."""
    whole = screen.output.decode().split("\x1b[1;1H")[1:-1]
    status = r"generation ([\d,]+) · population ([\d,]+)"
    return [
        (*(int(number.replace(",", "")) for number in re.search(status, text).groups()), text)
        for text in whole
    ]


def assert_restored(screen):
    assert screen.output.rfind(LEAVE) > screen.output.rfind(ENTER) >= 0
    assert not screen.screen.cursor.hidden
    assert b"Traceback" not in screen.output


def test_a_pipe_gets_plain_frames(command):
    done = command("run", "blinker", "--size", "3x3", "--topology", "bounded", "-g", 1)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        "generation 0, population 3\n...\n***\n...\n\ngeneration 1, population 3\n.*.\n.*.\n.*.\n\n"
    )


def test_ascii_takes_symbols_and_refuses_escape_codes(capsys):
    world = pylife.World(pylife.Pattern({(0, 0): 1, (2, 0): 2}), "/2/3")
    pylife.run(world, "ascii", 0, options={"alive": "O", "dead": "_", "decaying": "~"})
    assert capsys.readouterr().out.splitlines()[1] == "O_~"
    with pytest.raises(pylife.PluginError, match="printable"):
        pylife.run(world, "ascii", 0, options={"alive": "\x1b[31m"})


def test_ascii_zooms_a_vast_pattern_out(capsys):
    blocks = pylife.lookup("block") | pylife.lookup("block").shift(10**6, 0)
    pylife.run(pylife.World(blocks), "ascii", 0)
    heading, row, _ = capsys.readouterr().out.splitlines()
    assert heading.endswith("scale 1:256")
    assert re.fullmatch(r"\*\.+\*", row)


def test_rich_on_a_pipe_has_no_escape_codes(command):
    done = command("run", "glider", "-g", 1, "--delay", 0, "--renderer", "rich")
    assert "\x1b" not in done.stdout
    assert dots(done.stdout) == 10
    assert len(done.stdout.splitlines()) <= 6


@pytest.mark.parametrize("renderer", ["ascii", "rich"])
def test_a_closed_pipe_ends_quietly(renderer, tmp_path):
    words = sys.executable, "-m", "pylife", "glider", "--delay", "0", "--renderer", renderer
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        process.wait(60)
        assert process.stderr.read() == b""


def test_ascii_redraws_in_place_and_aligns_wide_symbols(terminal):
    screen = terminal(
        "blinker", "--size", "5x5", "-g", 3, "--delay", 0, *ASCII, "--option=alive=[]"
    )
    assert screen.finish() == 0
    assert [line.rstrip() for line in screen.screen.display[:6]] == [
        ". . . . .",
        *[". . []. ."] * 3,
        ". . . . .",
        "generation 3, population 3",
    ]


def test_ascii_refits_after_a_resize(terminal):
    screen = terminal("soup", "--size", "50x12", "--delay", 0.01, *ASCII)
    screen.wait_for(lambda: "generation" in screen.screen.display[12])
    screen.resize(45, 10)
    screen.wait_for(lambda: "scale 1:2" in screen.screen.display[6])
    assert re.fullmatch(r"[.*oO%#@]{25} +", screen.screen.display[0])


@pytest.mark.parametrize("variables", [{"TERM": "dumb"}, {"PYTHONIOENCODING": "ascii"}])
def test_a_simple_terminal_gets_ascii(terminal, variables):
    screen = terminal("block", "-g", 0, **variables)
    assert screen.finish() == 0
    assert screen.text.count("*") == 4
    assert (b"\x1b" in screen.output) == ("TERM" not in variables)


def test_the_first_soup_fills_the_terminal_and_the_last_frame_stays(terminal):
    screen = terminal("-g", 2, "--delay", 0, "--seed", 1)
    assert screen.finish() == 0
    _, population, text = frames_of(screen)[0]
    assert dots(text) == population == pylife.soup(60, 30, seed=1).population
    assert_restored(screen)
    assert b"generation 2" in screen.output.split(LEAVE)[-1]


def test_a_small_grid_shows_its_edges(terminal):
    screen = terminal("block", "--size", "4x4", "-g", 1, "--delay", 0)
    assert screen.finish() == 0
    dead, alive = "│· · · · │ *\n", "│· ████· │ *\n"
    assert re.search(f"╭────────╮ *\n{dead}{alive}{alive}{dead}╰────────╯", screen.text)


def test_the_status_line_tells_the_cycle_rule_and_speed(terminal):
    screen = terminal("blinker", "--delay", 0.01, size=(140, 10))
    facts = r"population 3 · period 2 since generation 0 · B3/S23 · [\d.,]+ gen/s"
    screen.wait_for(lambda: re.search(facts, screen.screen.display[-1]))
    assert screen.screen.buffer[9][0].reverse


@pytest.mark.parametrize(("variables", "colored"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_decaying_states_are_coloured_unless_no_color(terminal, variables, colored):
    screen = terminal("soup", "--rule", "345/2/4", "--seed", 1, "-g", 3, "--delay", 0, **variables)
    assert screen.finish() == 0
    colors = {cell.fg for line in screen.screen.buffer.values() for cell in line.values()}
    assert len(colors - {"default"}) == (3 if colored else 0)
    assert dots(screen.text) > 100


@pytest.mark.parametrize("cells", ["half", "braille", "square"])
def test_a_glider_stays_in_view_on_the_plane(terminal, cells):
    screen = terminal("glider", "-g", 400, "--every", 8, "--delay", 0, f"--option=cells={cells}")
    assert screen.finish() == 0
    frames = frames_of(screen)
    assert len(frames) == 50
    assert {dots(text) for *_, text in frames} == {20 if cells == "square" else 5}


def test_a_growing_pattern_turns_to_braille_and_then_zooms_out(terminal):
    screen = terminal(*GUN, "--option=ships=true", size=(120, 16))
    assert screen.finish() == 0
    frames = frames_of(screen)
    exact = [(population, text) for _, population, text in frames if "scale" not in text]
    assert all(dots(text) == population for population, text in exact if "· ·" not in text)
    assert any("▀" in text for _, text in exact) and re.search("[⠁-⣿]", exact[-1][1])
    assert "scale 1:8" in frames[-1][2]


@pytest.mark.parametrize("renderer", ["rich", "ascii"])
def test_escaping_gliders_do_not_shrink_the_gun(terminal, renderer):
    screen = terminal(*GUN, "--renderer", renderer, size=(120, 24))
    assert screen.finish() == 0
    assert b"generation 600" in screen.output and b"scale" not in screen.output


def test_rich_refits_after_each_resize(terminal):
    screen = terminal("soup", "--size", "200x120", "--delay", 0.02, size=(90, 16))
    screen.wait_for(lambda: "scale 1:2" in screen.text)
    screen.resize(1, 1)
    drawn = screen.output.count(b"\x1b[1;1H")
    screen.wait_for(lambda: screen.output.count(b"\x1b[1;1H") > drawn + 2)
    screen.resize(110, 40)
    screen.wait_for(lambda: "q quit" in screen.screen.display[-1])
    assert "scale" not in screen.text


@pytest.mark.parametrize(("way", "status"), [("Ctrl-C", 130), ("SIGTERM", 143)])
def test_the_terminal_is_restored_after_a_signal(terminal, way, status):
    screen = terminal("glider", "--delay", 0)
    screen.wait_for(lambda: "generation" in screen.text)
    assert screen.screen.cursor.hidden
    if way == "Ctrl-C":
        screen.press(b"\x03")
    else:
        screen.process.send_signal(signal.SIGTERM)
    assert screen.finish() == status
    assert_restored(screen)
    assert b"generation" in screen.output.split(LEAVE)[-1]


def test_the_terminal_is_lent_back_on_ctrl_z(terminal):
    # With no shell to resume it, the system ignores the stop itself, and the run goes on.
    screen = terminal("glider", "--delay", 0.01)
    screen.wait_for(lambda: "generation" in screen.text)
    screen.press(b"\x1a")
    screen.wait_for(lambda: screen.output.count(ENTER) == 2)
    assert SHOW_CURSOR + LEAVE + ENTER in screen.output


@unix_only("Ctrl-Z")
@pytest.mark.parametrize("order", [list, reversed])
def test_ctrl_z_is_as_usual_once_every_screen_is_left(order, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    usual = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    screens = [drawing.Screen(), drawing.Screen()]
    for screen in screens:
        screen.enter()
    for screen in order(screens):
        screen.leave()
    assert signal.signal(signal.SIGTSTP, usual) == signal.SIG_DFL


def test_the_terminal_is_restored_before_an_error_is_told(terminal, install):
    screen = terminal("glider", "--delay", 0, **install("fails_later", FAILS_LATER))
    assert screen.finish() == 1
    assert_restored(screen)
    assert b"no more" in screen.output.split(LEAVE)[-1]


def test_patterns_and_worlds_print_through_rich():
    glider = pylife.lookup("glider")
    for cells in (glider, pylife.World(glider)):
        console = Console(file=io.StringIO(), width=20)
        console.print(cells)
        assert console.file.getvalue() == " ▀▄\n▀▀▀\n"


def colors_on(screen):
    cells = [cell for line in screen.screen.buffer.values() for cell in line.values()]
    return {cell.fg for cell in cells if dots(cell.data)}


@pytest.mark.parametrize("renderer", ["rich", "ascii"])
@pytest.mark.parametrize(("columns", "keys"), [(80, "n step  +- speed"), (50, "space n +- p q")])
def test_the_status_line_shows_the_keys_and_a_pause(terminal, renderer, columns, keys):
    screen = terminal("--renderer", renderer, size=(columns, 12))
    screen.wait_for(lambda: keys in screen.screen.display[-1])
    screen.press(b" ")
    screen.wait_for(lambda: "paused" in screen.screen.display[-1])
    screen.press(b"q")
    assert screen.finish() == 0
    assert "generation" in screen.text and keys not in screen.text


def test_a_small_pattern_is_large_on_a_grid(terminal):
    screen = terminal("blinker", "-g", 0, size=(80, 24))
    assert screen.finish() == 0
    assert re.search(" +▄▄▄ ▄▄▄ ▄▄▄ +\n( ·  )+███ ███ ███ ( ·  )+\n", screen.text)


@pytest.mark.parametrize("grid", [(), ("--size", "7x7")])
@pytest.mark.parametrize("top", [0, 1])
def test_on_a_hexagonal_grid_six_neighbours_make_a_ring(terminal, tmp_path, grid, top):
    ring = pylife.Pattern(pylife.Rule("B2/S34H").neighborhood, rule="B2/S34H").shift(-50, top)
    pylife.write(ring, tmp_path / "ring.mc")
    screen = terminal("ring.mc", "-g", 0, *grid)
    assert screen.finish() == 0
    above, middle, below = [line for line in screen.screen.display if "█" in line][-3:]
    left = middle.index("██· ██")
    assert above.index("████") == below.index("████") == left + 1


def test_rich_takes_colours_and_colours_by_age(terminal):
    screen = terminal("block", "-g", 0, "--option=alive=#123456", COLORTERM="truecolor")
    assert screen.finish() == 0 and colors_on(screen) == {"123456"}
    words = "blinker", "-g", 20, "--delay", 0, "--option=age=true"
    screen = terminal(*words, COLORTERM="truecolor")
    newborn, *_, old = (color[1:] for color in drawing.AGE_COLORS)
    assert screen.finish() == 0 and colors_on(screen) == {newborn, old}


def test_a_bad_colour_is_refused_before_the_screen_is_taken(terminal):
    screen = terminal("block", "--option=alive=rgb(300,0,0)")
    assert screen.finish() == 2
    assert ENTER not in screen.output and b"0 to 255" in screen.output


def test_rich_uses_a_rules_own_colours(terminal):
    screen = terminal("x = 3, y = 1, rule = LifeHistory\nABD!", "-g", 0, COLORTERM="truecolor")
    assert screen.finish() == 0
    colors = pylife.Rule("LifeHistory").colors
    assert colors_on(screen) == {bytes(colors[state]).hex() for state in (1, 2, 4)}


@pytest.mark.parametrize("renderer", ["rich", "ascii"])
def test_a_view_frames_the_terminal(terminal, renderer):
    screen = terminal("6o!", "-g", 0, "--view=-1,0,3,1", "--renderer", renderer)
    assert screen.finish() == 0
    assert {"rich": "│· ████│", "ascii": ".** "}[renderer] in screen.text


def test_a_slow_terminal_that_does_not_block_gets_every_frame():
    reader, inner = open_terminal()
    os.set_blocking(inner, False)
    program = "from pylife import *; run(World(soup(160, 92, seed=1)), 'rich', 30, delay=0)"
    variables = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen([sys.executable, "-c", program], stdout=inner, env=variables) as process:
        output = os.read(reader, 100)
        while select.select([], [inner], [], 0)[1]:  # until it has filled the terminal
            time.sleep(0.01)
        os.close(inner)
        with suppress(OSError):
            while data := os.read(reader, 4096):
                output += data
    os.close(reader)
    assert process.returncode == 0
    assert output.count(b"\x1b[1;1H") == 31 and SHOW_CURSOR in output
