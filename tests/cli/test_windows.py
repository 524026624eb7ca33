"""The command on a Windows console, and among Windows' files and shells."""

import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from command import PYLIFE, in_process, pylife_command
from samples import GLIDER
from systems import WINDOWS, move_user_folders

import pylife

windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows")

# Runs in a console of its own, as a shell would, and reports what a user would have seen.
USER = r"""
import ctypes, json, msvcrt, os, signal, struct, subprocess, sys, time
kernel = ctypes.WinDLL("kernel32")
keyboard, screen = os.open("CONIN$", os.O_RDWR), os.open("CONOUT$", os.O_RDWR)
keys, text = (ctypes.c_void_p(msvcrt.get_osfhandle(file)) for file in (keyboard, screen))
count = ctypes.c_uint32()

def settings():
    mode = lambda handle: kernel.GetConsoleMode(handle, ctypes.byref(count)) and count.value
    return mode(keys), mode(text), kernel.GetConsoleOutputCP()

def shown():
    held = ctypes.create_unicode_buffer(80 * 200)
    kernel.ReadConsoleOutputCharacterW(text, held, len(held) - 1, 0, ctypes.byref(count))
    return held.value

script, *words = json.loads(sys.argv[1])
kernel.SetConsoleCtrlHandler(None, False)  # heed Ctrl-C, whatever was inherited
before = settings()
process = subprocess.Popen(words, stdin=keyboard, stdout=screen, stderr=screen)
signal.signal(signal.SIGINT, lambda *_: None)
try:
    deadline = time.monotonic() + 120
    for awaited, typed in script:
        while awaited not in shown():
            assert process.poll() is None and time.monotonic() < deadline, ascii(shown().rstrip())
            time.sleep(0.2)
        for key in typed:
            if key == "\x03":
                kernel.GenerateConsoleCtrlEvent(0, 0)
            else:
                code, scan, character = (0x71, 0x51, 0) if key == "\0" else (0, 0, ord(key))
                event = struct.pack("HiHHHHI", 1, True, 1, code, scan, character, 0)
                kernel.WriteConsoleInputW(keys, event, 1, ctypes.byref(count))
    print(json.dumps([process.wait(120), shown(), settings() == before]))
finally:
    process.kill()
"""

LINES = """
class Lines:
    @pylife.hookimpl
    def pylife_frame(self, frame):
        print(f"<{frame.epoch} \\N{FULL BLOCK}>", flush=True)

@pylife.hookimpl
def pylife_renderers():
    return [pylife.Renderer("lines", "", Lines)]
"""

# Closes the window at generation 1 as Windows does, by calling CtrlRoutine on a new thread.
CLOSER = """
import ctypes

@pylife.hookimpl
def pylife_frame(frame):
    if frame.epoch == 1:
        routine = ctypes.WinDLL("kernelbase").CtrlRoutine
        ctypes.windll.kernel32.CreateThread(None, None, routine, ctypes.c_void_p(2), 0, None)
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    move_user_folders(monkeypatch, tmp_path)


def on_a_console(line, *script, **variables):
    """The status and the screen. `script` has pairs: text to wait for, and keys to type then."""
    done = subprocess.run(
        [sys.executable, "-c", USER, json.dumps([script, PYLIFE, *line.split()])],
        creationflags=subprocess.CREATE_NO_WINDOW,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    status, screen, restored = json.loads(done.stdout)
    assert restored
    return status, screen


@windows_only
def test_keys_steer_a_run_and_any_character_is_shown(install):
    line = "glider --renderer lines --delay 1000"
    # The second byte of the key that \0 stands for is a Q.
    status, screen = on_a_console(line, ("<0 █>", "n\0xnq"), **install("lines", LINES))
    assert status == 0 and "<2 █>" in screen and "<3" not in screen


@windows_only
@pytest.mark.parametrize(
    ("line", "awaited"),
    [("glider --delay 1000", "generation 0"), ("census -n 1e9", "soups")],
)
def test_ctrl_c_ends_a_wait_and_long_work(line, awaited):
    assert on_a_console(line, (awaited, "\x03"))[0] == 130


@windows_only
def test_play_opens_and_quits():
    assert on_a_console("play glider", ("Quit", "q"))[0] == 0


def recovered(folder):
    return [pylife.read(path).population for path in folder.rglob("recovered-*")]


@windows_only
def test_closing_the_window_saves_the_drawing(install, tmp_path):
    on_a_console("play", ("Quit", "\rn"), **install("closer", CLOSER))
    assert recovered(tmp_path) == [1]


@windows_only
def test_closing_the_servers_window_saves_the_drawing(install, tmp_path):
    from websockets.sync.client import connect

    words, variables = [PYLIFE, "play", "--web", "--no-open"], install("closer", CLOSER)
    with subprocess.Popen(words, stdout=subprocess.PIPE, env=os.environ | variables) as server:
        try:
            _, host, path, _, _ = urlsplit(server.stdout.readline().decode().split()[-1])
            with connect(f"ws://{host}{path}socket", origin=f"http://{host}", proxy=None) as page:
                events = [["size", 99, 99], ["do", "apply"], ["do", "step 1"]]
                page.send(json.dumps({"page": "a", "events": events}))
                server.wait(120)
        finally:
            server.kill()
    assert recovered(tmp_path) == [1]


@windows_only
def test_a_file_that_is_open_elsewhere_is_kept(tmp_path):
    pylife.write(GLIDER, "g.rle")
    with open("g.rle"):
        assert "another program" in in_process("step", "block", "-o", "g.rle", status=None).stderr
    assert (pylife.read("g.rle"), os.listdir()) == (GLIDER, ["g.rle"])


def test_the_standard_streams_carry_any_byte(tmp_path):
    image = pylife_command("run", "glider", "-g", 0, "--renderer", "png", "-o", "-", text=False)
    assert image.stdout.startswith(b"\x89PNG\r\n\x1a\n")
    pylife.write(GLIDER, "g.rle.gz")
    packed = (tmp_path / "g.rle.gz").read_bytes()
    printed = pylife_command("convert", "-", "-", input=packed, text=False).stdout
    assert printed == pylife.to_text(GLIDER).encode()


def test_the_null_device_takes_a_pattern():
    pylife.write(GLIDER, os.devnull, "rle")
    assert not os.listdir()


def test_rle_may_keep_the_single_quotes_that_cmd_leaves():
    assert pylife.parse(in_process("step", "'bo$2bo$3o!'", "-g", 0).stdout) == GLIDER
    assert pylife.parse(in_process("convert", "'bo$2bo$3o!'", "-").stdout) == GLIDER
    assert "xs4_33" in in_process("search", "--size", "2x2", "--alive", "'2o$2o!'").stdout


def test_a_rule_file_may_have_a_colon_in_its_path(tmp_path):
    """On Windows, that of the drive."""
    (folder := tmp_path / ("rules" if WINDOWS else "C:")).mkdir()
    table = "n_states:2\nneighborhood:Moore\nsymmetries:none\n"
    (path := folder / "Still.RULE").write_text(f"@RULE Still\n@TABLE\n{table}")
    assert (
        pylife.parse(in_process("step", "glider", "--rule", path).stdout.replace("Still", "Life"))
        == GLIDER
    )
