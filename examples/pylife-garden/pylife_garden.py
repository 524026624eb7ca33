"""An example of a pylife plugin: two seeds, a renderer and an observer."""

import sys

import pylife


def fence(posts: int) -> list[tuple[int, int]]:
    return [(4 * post, y) for post in range(posts) for y in range(3)]


@pylife.hookimpl
def pylife_seeds() -> list[pylife.Seed]:
    posts = pylife.Option("posts", 3, "how many blinkers")
    return [
        pylife.Seed("sprout", "Four cells that grow into a traffic light.", "3o$bo!"),
        pylife.Seed("fence", "A row of blinkers.", fence, options=[posts]),
    ]


class Bars:
    """A renderer is made afresh for each run, from its options."""

    def __init__(self, symbol: str) -> None:
        self.symbol = symbol

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        print(frame.epoch, self.symbol * min(frame.population, 70))


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    symbol = pylife.Option("symbol", "#", "what bars are made of")
    return [pylife.Renderer("bars", "The population as a bar.", Bars, options=[symbol])]


class Peak:
    """An installed observer sees every run, whatever its renderer."""

    highest = 0

    @pylife.hookimpl
    def pylife_run_start(self) -> None:
        self.highest = 0

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        self.highest = max(self.highest, frame.population)

    @pylife.hookimpl
    def pylife_run_finish(self, error: BaseException | None) -> None:
        if error is None:
            print(f"peak population {self.highest}", file=sys.stderr)


peak = Peak()
