"""The lab in Chromium: on its own server, in JupyterLab and in marimo."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright
from systems import unix_only
from web_page import settled
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import pylife
from pylife.geometry import Box
from pylife.lab.document import Document
from pylife.lab.drawings import recovered_files
from pylife.lab.viewport import PageViewport
from pylife.lab.web.server import LARGEST_MESSAGE, Site
from pylife.lab.web.session import Session

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
PATIENCE = 120  # seconds; only a failing test waits that long
MARKUP = "<img src=x onerror=alert(1)>"
GLIDER = pylife.lookup("glider")


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def page(browser):
    allowed = ["clipboard-read", "clipboard-write"]
    size = {"width": 1024, "height": 896}
    with browser.new_context(viewport=size, permissions=allowed, has_touch=True) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()


@pytest.fixture
def document():
    return Document(pylife.Pattern(), threads=1)


@pytest.fixture
def site(document):
    with closing(Session(document)) as session, closing(Site(session, 0)) as site:
        yield site


@pytest.fixture
def lab(page, site):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(site.address)
    shows(page, 0, 0)
    yield page
    assert errors == []


def shows(page, generation, population):
    expect(page.locator(".pylife-lab .generation")).to_have_text(str(generation))
    expect(page.locator(".pylife-lab .population")).to_have_text(str(population))


def place_of(x, y):
    return 512 + 16 * x + 8, 448 + 16 * y + 8


def drag(page, start, end):
    page.mouse.move(*place_of(*start))
    page.mouse.down()
    page.mouse.move(*place_of(*end))
    page.mouse.up()


def press(page, name):
    page.locator(".pylife-lab").get_by_role("button", name=name, exact=True).first.click()


def answer(page, text):
    page.get_by_role("dialog").get_by_role("textbox").first.fill(text)
    page.keyboard.press("Enter")


def test_drawing_stepping_identifying_and_undoing(lab, document):
    drag(lab, (0, 0), (2, 0))
    shows(lab, 0, 3)
    assert set(document.world.cells) == {(0, 0), (1, 0), (2, 0)}
    green = "([x, y]) => document.querySelector('canvas').getContext('2d')"
    lab.wait_for_function(green + ".getImageData(x, y, 1, 1).data[1] == 191", arg=place_of(0, 0))
    press(lab, "Step")
    shows(lab, 1, 3)
    lab.keyboard.press("I")
    expect(lab.locator(".report")).to_contain_text("blinker")
    lab.touchscreen.tap(*place_of(9, 9))
    shows(lab, 1, 4)
    press(lab, "Undo")
    lab.keyboard.press("g")
    answer(lab, "soon")
    expect(lab.locator(".problem")).to_contain_text("soon")
    answer(lab, "1e9")
    shows(lab, "1,000,000,000", 3)
    press(lab, "Reset")
    shows(lab, 0, 3)
    press(lab, "Run")
    expect(lab.locator(".settled")).to_have_text("period 2")


def test_the_library_the_clipboard_and_the_rule(lab, document):
    press(lab, "Shapes")
    lab.get_by_role("dialog").get_by_role("textbox").fill("lwss")
    expect(lab.locator(".shapes b").first).to_have_text("lwss")
    lab.keyboard.press("Enter")
    expect(lab.locator(".hint")).to_contain_text("stamps")
    lab.mouse.click(*place_of(0, 0))
    shows(lab, 0, 9)
    for key in "Escape", "Control+a", "x":
        lab.keyboard.press(key)
    shows(lab, 0, 0)
    lab.wait_for_function("async () => (await navigator.clipboard.readText()).includes('!')")
    lab.evaluate("navigator.clipboard.writeText('bo$2bo$3o!')")
    lab.keyboard.press("Control+v")
    expect(lab.locator(".hint")).to_contain_text("stamps")
    lab.keyboard.press("r")
    lab.mouse.click(*place_of(1, 1))
    shows(lab, 0, 5)
    assert pylife.analyze(document.world.cells).name == "glider"
    lab.keyboard.press("?")
    press(lab, "Birth 6")
    expect(lab.get_by_label("Rule", exact=True)).to_have_value("B36/S23")


def test_files_come_and_go_and_their_words_stay_text(lab):
    data = f"#N {MARKUP}\n#C {MARKUP}\nx = 3, y = 3\nbo$2bo$3o!".encode()
    file = {"name": "../../ship.rle", "mimeType": "text/plain", "buffer": data}
    lab.locator("[type=file]").set_input_files(file)
    shows(lab, 0, 5)
    lab.keyboard.press("#")
    expect(lab.get_by_role("dialog")).to_contain_text(MARKUP)
    assert lab.locator("img").count() == 0
    press(lab, "Close")
    expect(lab.get_by_role("dialog")).to_be_hidden()
    for key, name, start in ("S", "../out.mc", b"[M2]"), ("E", "out.gif", b"GIF"):
        lab.keyboard.press(key)
        with lab.expect_download() as download:
            answer(lab, name)
        assert Path(download.value.path()).read_bytes().startswith(start)
    assert not list(Path().glob("../out.*"))


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *arguments], text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@unix_only("SIGINT that one process can send to another")
def test_a_reload_a_second_tab_a_cancelled_download_and_ctrl_c_lose_nothing(page):
    with running("pylife", "play", "--web", "--no-open", stdout=subprocess.PIPE) as process:
        address, other = process.stdout.readline().split()[-1], page.context.new_page()
        for tab in other, page:
            tab.goto(address)
            shows(tab, 0, 0)
        drag(page, (0, 0), (3, 0))
        shows(other, 0, 4)
        page.reload()
        shows(page, 0, 4)
        page.locator(".pylife-lab").press("S")
        with page.expect_download() as download:
            answer(page, "row.rle")
        download.value.cancel()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    assert [pylife.read(path).population for path in recovered_files()] == [4]
    expect(page.get_by_role("alert")).to_contain_text("not answering")


def test_the_server_needs_its_token_host_and_origin(site):
    _, host, path, _, _ = urlsplit(site.address)

    def status(path, **headers):
        with closing(HTTPConnection(host)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    assert status(path) == 200
    assert status("/") == status(path[:-2] + "/") == status(path, Host="other.invalid") == 403
    assert status(path + "session.py") == status(path + "../web/lab.js") == 404
    for origin in None, "http://other.invalid":
        with pytest.raises(InvalidStatus):
            connect(f"ws://{host}{path}socket", origin=origin, proxy=None)
    talk = connect(f"ws://{host}{path}socket", origin=f"http://{host}", proxy=None)
    with talk, pytest.raises(ConnectionClosed):
        talk.send(json.dumps("x" * LARGEST_MESSAGE))
        talk.recv(PATIENCE)


def test_only_the_tab_that_asked_gets_what_comes_of_it(document):
    with closing(Session(document)) as session:
        settled(session, ["size", 200, 100])
        session._runner.tell("for the first tab")  # as when slow work ends between its messages
        assert "news" not in session.answer({"page": "b", "events": []})
        assert settled(session)["news"] == "for the first tab"


def test_nonsense_gets_an_error_and_the_lab_goes_on(document, tmp_path):
    (rule := tmp_path / "Mine.rule").write_text(
        "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:Moore"
    )
    with closing(Session(document)) as session:
        settled(session, ["size", 200, 100])
        assert all("error" in session.answer(message) for message in (None, [], {"page": 1}))
        for event in (
            *(7, ["do", "__init__"], ["press", 1.5], ["zoom", float("nan"), 0, 0]),
            *(["rule", str(rule)], ["rule", str(rule.with_suffix(""))], ["upload", "a", "?"]),
            *(["switch", "birth", -1], ["paste", "\0"]),
        ):
            assert "error" in settled(session, event), event
        said = settled(session, ["press", 5, 5, True, False], ["release"])
        assert (said["state"]["population"], said["state"]["rule"]) == ("1", "B3/S23")


@pytest.mark.parametrize("hexagonal", [False, True])
@pytest.mark.parametrize("box", [Box(-3, 4, 40, 9), Box(10**30, 5, 5000, 7000)])
def test_a_page_fits_any_box_and_zooms_about_the_pointer(box, hexagonal):
    viewport = PageViewport(800, 600, hexagonal=hexagonal).fitting(box)
    assert viewport.shows(box) and viewport.view.box.height < 4 * max(box[2:])
    cell, slack = viewport.cell_at(123, 456), 2 << viewport.zoom
    for _ in range(9):
        viewport = viewport.zoomed(-0.37, (123, 456))
        assert all(
            abs(a - b) <= slack for a, b in zip(viewport.cell_at(123, 456), cell, strict=True)
        )


def test_it_is_busy_until_the_end_of_a_jump_shows_and_no_longer():
    with closing(Session(Document(GLIDER, threads=1))) as session:
        for jump in range(1, 40):
            settled(session, ["size", 200, 100], ["do", "jump"])
            said = settled(session, ["reply", "ok", 0, ["+1e9"]])
            assert said["state"]["generation"] == f"{jump * 10**9:,}"
        assert "picture" not in settled(session)


def test_code_and_the_board_share_one_world():
    lab = pylife.play(pylife.World(GLIDER, "HighLife"))
    lab.world.step(4)
    lab.world[9, 9] = 1
    state = settled(lab._session, ["size", 200, 100])["state"]
    assert (state["generation"], state["population"], state["rule"]) == ("4", "6", "B36/S23")
    settled(lab._session, ["do", "undo"])
    assert lab.world.cells == GLIDER.shift(1, 1)
    lab.world = pylife.lookup("block")
    assert lab.world.population == 4 and "image/png" in lab._repr_mimebundle_()[0]


RING = pylife.Graph(lambda cell: [((cell[0] + way) % 7, 0) for way in (-1, 1)])
CYCLING = pylife.Rule.from_function(lambda state, around: state and state % 2 + 1, 3, counts=True)


@pytest.mark.parametrize("settings", [{"rule": CYCLING}, {"rule": "B1/S", "topology": RING}])
def test_the_widget_takes_any_world(settings):
    world = pylife.World([(1, 0), (2, 0)], **settings)
    lab = pylife.play(world)
    said = settled(lab._session, ["size", 200, 100], ["do", "step 1"])
    world.step()
    assert "error" not in said and "picture" in said and lab.world.cells == world.cells


def test_a_graph_can_be_changed_for_a_grid():
    lab = pylife.play(pylife.World([(1, 0), (2, 0)], "B1/S", RING))
    settled(lab._session, ["size", 200, 100])
    said = settled(lab._session, ["do", "set_grid"], ["reply", "ok", 1, ["9x9"]])
    assert "error" not in said and lab.world.topology == pylife.Torus(9, 9)


@contextmanager
def notebook_server(*arguments):
    """Gives its address. It reads none of the user's settings, and asks nothing of the network."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR", "XDG_CONFIG_HOME"
    settings = dict.fromkeys(folders, str(Path.cwd())) | {"MARIMO_SKIP_UPDATE_CHECK": "1"}
    with running(*arguments, f"--port={port}", env=os.environ | settings) as process:
        deadline = time.monotonic() + PATIENCE
        while True:
            assert process.poll() is None and time.monotonic() < deadline
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"


def add_a_cell_and_step(page):
    shows(page, 0, 5)
    page.locator(".pylife-lab canvas").click(position={"x": 150, "y": 150})
    shows(page, 0, 6)
    page.keyboard.press("n")
    shows(page, 1, 5)


def test_in_jupyterlab(page):
    sources = (
        "import pylife\nlab = pylife.play(pylife.lookup('glider'))\nlab",
        "f'at {lab.world.epoch}'",
    )
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, "lab.ipynb")
    with notebook_server(
        *(
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
        ),
        *("--IdentityProvider.token=test", "--ServerApp.port_retries=0"),
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ) as address:
        page.goto(f"{address}/lab/tree/lab.ipynb?token=test")
        expect(page.locator(".jp-StatusBar-Widget")).to_contain_text(re.compile(r"\| Idle"))
        page.locator(".jp-Cell .cm-content").first.press("Control+Enter")
        add_a_cell_and_step(page)
        page.keyboard.press("b")  # in JupyterLab, that would add a cell
        shows(page, 0, 6)
        page.keyboard.press("n")
        shows(page, 1, 5)
        page.locator(".jp-Cell .cm-content").nth(1).press("Control+Enter")
        expect(page.locator(".jp-OutputArea").nth(1)).to_contain_text("at 1")
        assert page.locator(".jp-Cell").count() == 2


def test_in_marimo(page):
    Path("lab.py").write_text(
        "import marimo\napp = marimo.App()\n@app.cell\ndef _():\n"
        "    import pylife\n    lab = pylife.play(pylife.lookup('glider'))\n    lab\n    return\n"
    )
    with notebook_server("marimo", "run", "lab.py", "--headless", "--host=127.0.0.1") as address:
        page.goto(address)
        add_a_cell_and_step(page)
