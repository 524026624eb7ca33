"""The order of hooks, and what ends a run."""

import time

import pytest

import pylife


class Log:
    """Notes each call, and raises or answers where it is told to."""

    def __init__(self, **reactions):
        self.calls, self._reactions = [], reactions

    def _note(self, call, key):
        self.calls.append(call)
        reaction = self._reactions.get(key)
        if isinstance(reaction, BaseException):
            raise reaction
        return reaction

    @pylife.hookimpl
    def pylife_run_start(self):
        self._note("start", "start")

    @pylife.hookimpl
    def pylife_frame(self, frame):
        return self._note(frame.epoch, f"frame{frame.epoch}")

    @pylife.hookimpl
    def pylife_run_finish(self, error):
        self._note(("finish", error), "finish")


def play(*plugins, name="glider", delay=0, **settings):
    world, registry = pylife.World(pylife.lookup(name)), pylife.Registry(installed=False)
    with pylife.Run(world, plugins, delay=delay, registry=registry, **settings) as run:
        run.play()
    return world


@pytest.mark.parametrize(
    ("settings", "epochs"),
    [
        ({"generations": 0}, [0]),
        ({"generations": 3}, [0, 1, 2, 3]),
        ({"generations": 7, "every": 3}, [0, 3, 6, 7]),
        ({"until_settled": True}, [0, 1, 2, 3, 4]),
        ({"until_settled": True, "generations": 2}, [0, 1, 2]),
    ],
)
def test_start_then_frames_then_finish(settings, epochs):
    world = play(log := Log(), **settings)
    assert log.calls == ["start", *epochs, ("finish", None)]
    assert world.epoch == epochs[-1]


def test_a_stop_comes_after_every_plugin_has_seen_the_frame():
    logs = Log(), Log(frame2=True), Log()
    assert play(*logs).epoch == 2
    assert [log.calls for log in logs] == [["start", 0, 1, 2, ("finish", None)]] * 3


@pytest.mark.parametrize("error", [ValueError("bad"), KeyboardInterrupt(), SystemExit(143)])
@pytest.mark.parametrize("where", ["start", "frame1"])
def test_every_plugin_is_finished_with_the_error(where, error):
    logs = Log(), Log(**{where: error}), Log()
    with pytest.raises(type(error)):
        play(*logs, generations=5)
    assert [log.calls[-1] for log in logs] == [("finish", error)] * 3


def test_a_plugin_that_fails_to_finish_does_not_stop_the_others():
    logs = Log(), Log(finish=OSError("full")), Log()
    with pytest.raises(OSError, match="full"):
        play(*logs, generations=0)
    assert [log.calls for log in logs] == [["start", 0, ("finish", None)]] * 3


def test_a_wrapper_that_fails_does_not_stop_the_others_from_finishing():
    class Clumsy:
        @pylife.hookimpl(wrapper=True)
        def pylife_run_finish(self):
            yield {}["key"]

    with pytest.raises(KeyError):
        play(log := Log(), Clumsy(), generations=0)
    assert log.calls == ["start", 0, ("finish", None)]


def test_the_last_plugin_given_is_called_first():
    order = []

    class Numbered(int):
        @pylife.hookimpl
        def pylife_frame(self):
            order.append(self)

        pylife_run_finish = pylife_run_start = pylife_frame

    play(Numbered(1), Numbered(2), generations=0)
    assert order == [2, 1] * 3


def test_a_kept_frame_stays_valid():
    class Keeper(list):
        @pylife.hookimpl
        def pylife_frame(self, frame):
            self.append(frame)

    play(frames := Keeper(), name="r-pentomino", generations=12)
    view = pylife.View(-8, -8, 16, 16)
    generations = pylife.World(pylife.lookup("r-pentomino")).generations(12)
    for frame, generation in zip(frames, generations, strict=True):
        cells = generation.cells
        assert (frame.epoch, frame.cells, frame.bbox) == (generation.epoch, cells, cells.bbox)
        assert (frame.population, frame.raster(view)) == (cells.population, cells.raster(view))


def test_frames_wait_except_for_a_file(monkeypatch, tmp_path):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    play(generations=3, delay=100, output=tmp_path / "out")
    assert waits == []
    play(generations=3, delay=100)
    assert len(waits) == 3


def test_run_adds_plugins_and_finds_their_renderers():
    drawn = Log()

    class Offering(Log):
        @pylife.hookimpl
        def pylife_renderers(self):
            return [pylife.Renderer("log", "Notes calls.", lambda: drawn)]

    pylife.run(pylife.World(), "log", 1, 0, [offering := Offering()])
    assert drawn.calls == offering.calls == ["start", 0, 1, ("finish", None)]
    assert "log" not in pylife.Registry().renderers


@pytest.mark.parametrize(
    "settings",
    [
        {"world": pylife.Pattern()},
        {"generations": -1},
        {"generations": 1.5},
        {"every": 0},
        {"delay": float("nan")},
        {"delay": "1"},
        {"output": 3},
        {"renderer": "gif"},
        {"renderer": "ascii", "output": "out.txt"},
        {"renderer": pylife.Renderer("file", "", object, suffixes=[".x"])},
        {"options": {"colour": "red"}},
    ],
)
def test_bad_settings_are_refused_before_any_hook(settings):
    log = Log()
    with pytest.raises(pylife.LifeError):
        pylife.run(**{"world": pylife.World(), "generations": 0, "plugins": [log]} | settings)
    assert log.calls == []
