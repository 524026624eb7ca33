"""`pylife play --web` in Chromium at 1280x720. Needs Linux, playwright and chromium."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from harness import ENVIRONMENT, PYLIFE, heading, report
from playwright.sync_api import Browser, Page, sync_playwright

SECONDS = 4
FLAGS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)
# Notes when each picture is painted and each click ends, and holds messages back by `lag`.
PROBE = """
Object.assign(window, { paints: [], lag: 0 });
const { drawImage } = CanvasRenderingContext2D.prototype, { send } = WebSocket.prototype;
CanvasRenderingContext2D.prototype.drawImage = function (...given) {
  drawImage.apply(this, given);
  paints.push(performance.now());
};
WebSocket.prototype.send = function (text) {
  lag ? setTimeout(() => send.call(this, text), lag) : send.call(this, text);
};
addEventListener("pointerup", () => { window.clicked = performance.now(); }, true);
"""


@contextmanager
def lab(browser: Browser, *arguments: str) -> Iterator[tuple[Page, int]]:
    """The page once it has painted, and the server's process."""
    command = [PYLIFE, "play", "--web", "--no-open", *arguments]
    with tempfile.TemporaryDirectory() as state:
        settings = {**ENVIRONMENT, "XDG_STATE_HOME": state}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, text=True, env=settings, **pipes) as server:
            try:
                with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
                    page.add_init_script(PROBE)
                    page.goto(server.stdout.readline().split()[-1])
                    page.wait_for_function("() => paints.length")
                    yield page, server.pid
            finally:
                server.terminate()


def frames_a_second(page: Page) -> float:
    time.sleep(1)
    page.evaluate("paints.length = 0")
    time.sleep(SECONDS)
    paints = page.evaluate("paints")
    return 1000 * (len(paints) - 1) / (paints[-1] - paints[0])


def processor_share(process: int) -> float:
    def used() -> float:
        ticks = Path(f"/proc/{process}/stat").read_text().split()[13:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    time.sleep(2)
    before = used()
    time.sleep(SECONDS)
    return 100 * (used() - before) / SECONDS


def click_milliseconds(page: Page, count: int) -> float:
    page.mouse.move(200 + 32 * count, 500)
    page.mouse.down()
    time.sleep(0.2)
    page.mouse.up()
    time.sleep(0.3)
    assert page.inner_text(".population") == str(count)
    return page.evaluate("paints.at(-1) - clicked")


def main() -> None:
    heading("The lab in a browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        with lab(browser) as (page, server):
            report(
                "first frame, from opening the page", page.evaluate("paints[0]"), "ms", most=1000
            )
            clicks = [click_milliseconds(page, count) for count in range(1, 10)]
            report("a click shows", median(clicks), "ms", most=50)
            report("processor while paused", processor_share(server), "%", most=0)
        with lab(browser, "soup", "--size", "4096x4096", "--seed", "1") as (page, server):
            for key in "]] ":  # 64 generations a second
                page.keyboard.press(key)
            report("a running 4096x4096 soup", frames_a_second(page), "frames/s", least=59.5)
            page.evaluate("lag = 100")
            report("with 100 ms more a round trip", frames_a_second(page), "frames/s", least=30)
            page.evaluate("() => { requestAnimationFrame = () => 1; }")  # as in a hidden tab
            report("processor while hidden", processor_share(server), "%", most=0)


if __name__ == "__main__":
    main()
