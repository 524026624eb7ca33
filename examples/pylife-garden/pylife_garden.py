"""An example of a pylife plugin: seeds, renderers, an observer, a format, a rule and a command."""

import sys

import click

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


class Diary:
    """Draws the cells of every frame into a Markdown file."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    @pylife.hookimpl
    def pylife_run_start(self, run: pylife.Run) -> None:
        assert run.output  # a renderer with suffixes always has one
        pylife.check_writable(run.output)
        run.ensure_end()

    @pylife.hookimpl
    def pylife_frame(self, frame: pylife.Frame) -> None:
        view = pylife.View.around(frame.scene, 60, 40)
        self.lines += [f"## {frame.caption}", ""]
        for row in frame.raster(view).rows():
            self.lines.append("    " + "".join("@" if state else "." for state in row))
        self.lines.append("")

    @pylife.hookimpl
    def pylife_run_finish(self, run: pylife.Run, error: BaseException | None) -> None:
        if error is None and run.output:
            with pylife.replacing(run.output) as file:
                file.write("\n".join(self.lines).encode())


def save_tiff(film: pylife.Film, run: pylife.Run) -> None:
    assert run.output
    *_, last = film.images()
    with pylife.replacing(run.output) as file:
        last.save(file, "TIFF")


def photograph() -> pylife.Recorder:
    """A Recorder brings the picture options with it."""
    return pylife.Recorder(save_tiff, still=True)


@pylife.hookimpl
def pylife_renderers() -> list[pylife.Renderer]:
    symbol = pylife.Option("symbol", "#", "what bars are made of")
    return [
        pylife.Renderer("bars", "The population as a bar.", Bars, options=[symbol]),
        pylife.Renderer("diary", "Every frame, as Markdown.", Diary, suffixes=[".md"]),
        pylife.Renderer("tiff", "The last frame, as a picture.", photograph, suffixes=[".tiff"]),
    ]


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


def is_plan(data: bytes) -> bool:
    return data.startswith(b"garden plan for ")


def read_plan(data: bytes) -> pylife.Pattern:
    heading, *lines = data.decode(errors="replace").strip().splitlines()
    cells = {}
    for number, line in enumerate(lines, start=2):
        try:
            x, y, state = map(int, line.split())
        except ValueError:
            raise pylife.FormatError(f"line {number} is not `x y state`") from None
        cells[x, y] = state
    return pylife.Pattern(cells, rule=heading.removeprefix("garden plan for "))


def write_plan(pattern: pylife.Pattern) -> bytes:
    lines = [f"{x} {y} {state}\n" for (x, y), state in sorted(pattern.items())]
    return "".join([f"garden plan for {pattern.rule or 'B3/S23'}\n", *lines]).encode()


@pylife.hookimpl
def pylife_formats() -> list[pylife.Format]:
    about = "A line for each cell."
    return [
        pylife.Format(
            "plan", about, suffixes=[".plan"], detect=is_plan, read=read_plan, write=write_plan
        )
    ]


@pylife.hookimpl
def pylife_rules() -> list[pylife.NamedRule]:
    return [pylife.NamedRule("Hedge", "Grows winding walls.", "B3/S1234", aliases=["Hedgerow"])]


@click.command()
@pylife.takes_world
@click.option("--days", default=100, help="How many generations to wait.")
def harvest(world: pylife.World, days: int) -> None:
    """Count the cells that a pattern yields."""
    world.step(days)
    print(f"{world.population} cells")


@pylife.hookimpl
def pylife_commands() -> list[click.Command]:
    return [harvest]
