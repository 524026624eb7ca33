"""The page and the notebook's player, in Chromium where there is one."""

import pickle
import shutil

import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect, sync_playwright

import pylife

STORED_BY_0_2_0 = (
    b"\x80\x02cpylife.pictures.html_page\nAnimation\nq"
    b"\x00)\x81q\x01}q\x02(X\x04\x00\x00\x00htmlq\x03X\x03\x00\x00\x00<p>q\x04X\x06\x00\x00\x00frame"
    b"sq\x05K\x02X\x06\x00\x00\x00heightq\x06K\tub."
)
MARKUP = '</title></script><img src=x onerror="document.title=1"> $frames ${name} &amp; é'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MILLISECONDS = 60_000
RED_PIXELS = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.filter((value, index) => index % 4 == 0 && value == 255).length"""


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def visit(browser):
    """Opens a file. The page must raise no error, and ask for nothing else."""
    page, trouble = browser.new_page(offline=True), []
    page.set_default_timeout(PATIENCE_MILLISECONDS)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert trouble == []


def test_the_page_plays_pauses_and_seeks(visit, tmp_path):
    world, options = pylife.World(pylife.lookup("acorn")), {"alive": "red", "cell_size": 1}
    pylife.run(world, generations=50, delay=0.02, output=tmp_path / "out.html", options=options)
    page = visit(tmp_path / "out.html")
    slider, button = page.get_by_role("slider"), page.locator("#toggle")
    expect(slider).not_to_have_value("0")
    button.click()
    paused_at = slider.input_value()
    page.wait_for_timeout(200)
    assert (slider.input_value(), button.inner_text()) == (paused_at, "Play")
    slider.fill("50")
    expect(page.locator("#caption")).to_have_text(f"generation 50, population {world.population}")
    assert page.locator("canvas").evaluate(RED_PIXELS) == world.population
    button.click()
    expect(slider).not_to_have_value("50")


def test_names_and_comments_stay_text(visit, tmp_path):
    pattern = pylife.lookup("glider").replace(name=MARKUP, author=MARKUP, comments=[MARKUP, "two"])
    pylife.run(pylife.World(pattern), output=tmp_path / "out.html")
    page = visit(tmp_path / "out.html")
    assert page.title() == page.inner_text("h1") == MARKUP
    assert page.inner_text("#facts").startswith(MARKUP)
    assert page.inner_text("#comments") == f"{MARKUP}\ntwo"
    assert page.locator("img").count() == 0


def test_players_on_one_page_do_not_clash(visit, tmp_path):
    player = pylife.animate(pylife.lookup("acorn").replace(name=MARKUP), 30, delay=0.02)
    (tmp_path / "both.html").write_text(
        '<meta charset="utf-8">' + 2 * player._repr_html_(), "utf-8"
    )
    page = visit(tmp_path / "both.html")
    first, second = (page.locator("iframe").nth(index).content_frame for index in (0, 1))
    expect(first.locator("#toggle")).to_have_text("Pause")
    first.get_by_role("slider").press("End")
    expect(first.locator("#toggle")).to_have_text("Play")
    expect(second.locator("#toggle")).to_have_text("Pause")
    expect(second.locator("h1")).to_have_text(MARKUP)


def test_animate_gives_the_same_page_and_leaves_the_world_alone(tmp_path):
    world = pylife.World(pylife.lookup("acorn"))
    world.step(5)
    animation = pylife.animate(world, 10, delay=1000, cell_size=2)
    assert (world.epoch, animation.frames) == (5, 11)
    path = tmp_path / "out.html"
    pylife.run(world, generations=10, delay=1000, output=path, options={"cell_size": 2})
    assert animation.html == path.read_text("utf-8")


@pytest.mark.parametrize(
    "arguments",
    [
        {"cells": "glider"},
        {"generations": 10**9},
        {"colour": "red"},
        {"dead": 0},
        {"cell_size": 1.5},
    ],
)
def test_animate_refuses_bad_arguments(arguments):
    with pytest.raises(pylife.LifeError):
        pylife.animate(**{"cells": pylife.lookup("glider")} | arguments)


def test_the_page_steps_and_the_space_bar_plays(visit, tmp_path):
    pylife.animate(pylife.lookup("acorn"), 50, delay=0.02).save(tmp_path / "out.html")
    page = visit(tmp_path / "out.html")
    page.keyboard.press("Space")
    expect(page.locator("#toggle")).to_have_text("Play")
    page.get_by_role("slider").fill("0")
    for button, frame in ("Back", "50"), ("Step", "0"), ("Step", "1"):
        page.get_by_label(button).click()
        expect(page.get_by_role("slider")).to_have_value(frame)


@pytest.mark.parametrize("suffix", [".gif", ".png"])
def test_own_frames_are_saved_as_the_run_that_made_them(suffix, tmp_path):
    def world():
        return pylife.World(pylife.soup(12, 9, seed=1), topology=pylife.Bounded(12, 9))

    def images(animation):
        animation.save(path := tmp_path / f"out{suffix}")
        with Image.open(path) as file:
            return [each.convert("RGB").tobytes() for each in ImageSequence.Iterator(file)]

    expected = images(pylife.animate(world(), 5, alive="red"))
    assert len(expected) == 6
    assert images(pylife.animate(world().history(5), alive="red")) == expected
    patterns = (each.cells for each in world().generations(5))
    assert images(pylife.animate(patterns, alive="red")) == expected


def test_own_frames_may_have_any_states_but_may_not_be_none():
    assert pylife.animate([[[0, 1]], [[7, 2]]]).frames == 2
    with pytest.raises(pylife.LifeError, match="no frames"):
        pylife.animate([])


def test_tables_show_names_as_text():
    table = pylife.analyze(pylife.soup(5, 5, seed=2).replace(name=MARKUP))._repr_html_()
    assert "&lt;img" in table and "<img" not in table


def test_a_pickled_animation_shows_and_saves(tmp_path):
    stored = pickle.dumps(pylife.animate(pylife.lookup("acorn"), 4))
    assert b"html_page" not in stored
    pickle.loads(stored).save(tmp_path / "out.gif")
    with Image.open(tmp_path / "out.gif") as file:
        assert file.n_frames == 5


def test_an_animation_that_was_stored_with_only_its_page_still_shows():
    animation = pickle.loads(STORED_BY_0_2_0)
    assert "&lt;p&gt;" in animation._repr_html_() and animation.frames == 2
    with pytest.raises(pylife.LifeError, match="only its page"):
        animation.save("out.gif")
