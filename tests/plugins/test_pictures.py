"""GIF, PNG, SVG and CSV files, read back and compared with the cells."""

import gc
import io
import re
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import pylife

PLAIN = {"alive": "white", "dead": "black", "grid": False, "cell_size": 1}
BOTH = pytest.mark.parametrize("name", ["out.gif", "out.png"])


def named(name):
    return pylife.World(pylife.lookup(name))


@pytest.fixture
def draw(tmp_path):
    """Runs a world into a file, and returns its frames as RGB arrays."""

    def run(world, name="out.gif", generations=None, every=1, view=None, **options):
        path = tmp_path / name
        pylife.run(
            world, generations=generations, every=every, output=path, view=view, options=options
        )
        with Image.open(path) as image:
            return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]

    return run


def cells_in(frame):
    return pylife.Pattern.from_array(frame.any(axis=2))


@BOTH
def test_every_frame_of_a_grid_shows_its_generation(draw, name):
    world = pylife.World(pylife.soup(37, 21, seed=1), topology=pylife.Torus(37, 21))
    expected = [each.cells.to_array((0, 0, 37, 21)) for each in world.replace().generations(20)]
    frames = draw(world, name, 20, **PLAIN | {"cell_size": 3})
    assert np.array_equal(
        [frame[..., 0] for frame in frames], 255 * np.kron(expected, [[1] * 3] * 3)
    )


@BOTH
@pytest.mark.parametrize(("seed", "generations"), [("r-pentomino", 90), ("diehard", 133)])
def test_one_view_holds_the_whole_run(draw, name, seed, generations):
    world = pylife.World(pylife.lookup(seed).shift(-(10**30), 10**30))
    expected = [each.cells for each in world.replace().generations(generations)]
    seen = list(map(cells_in, draw(world, name, generations, **PLAIN)))
    dx, dy = (expected[0].bbox[axis] - seen[0].bbox[axis] for axis in (0, 1))
    assert [cells.shift(dx, dy) for cells in seen] == expected


@pytest.mark.parametrize("options", [{}, {"caption": True}, {"image_size": 40}])
def test_a_gif_that_leaves_out_what_stands_still_shows_what_a_png_does(draw, tmp_path, options):
    ash = pylife.World(pylife.soup(90, 70, seed=1), topology=pylife.Torus(90, 70))
    ash.step(900)
    gif, png = (draw(ash.replace(), name, 9, **options) for name in ("out.gif", "out.png"))
    assert np.array_equal(gif, png)


def test_still_lifes_cost_a_gif_little_after_its_first_frame(draw, tmp_path):
    blocks = pylife.Pattern.from_array(
        np.kron(pylife.soup(40, 40, seed=1), np.pad([[1, 1]] * 2, 1))
    )
    corners = pylife.lookup("blinker").shift(-9, -9) | pylife.lookup("blinker").shift(170, 170)
    sizes = []
    for generations in 0, 9:
        draw(pylife.World(blocks | corners), "out.gif", generations, loop=False)
        sizes.append((tmp_path / "out.gif").stat().st_size)
    assert sizes[1] < 2.5 * sizes[0]


COORDINATES = st.integers(-40, 40) | st.integers(-3000, 3000) | st.integers(-(2**70), 2**70)


@settings(deadline=None, max_examples=60)
@given(st.lists(st.sets(st.tuples(COORDINATES, COORDINATES), max_size=6), min_size=1, max_size=4))
def test_shots_at_any_zoom_land_in_the_right_pixels(shots):
    with closing(pylife.Film(pylife.PictureStyle(**PLAIN, image_size=32))) as film:
        for cells in shots:
            film.add(pylife.Pattern(cells))
        images = list(film.images())
    assert max(images[0].size) <= 32

    def from_corner(frames):
        left, top = (min((cell[axis] for f in frames for cell in f), default=0) for axis in (0, 1))
        return [{(x - left, y - top) for x, y in frame} for frame in frames]

    seen = from_corner([pylife.Pattern.from_array(np.array(image) > 0) for image in images])
    zoomed = ([{(x >> z, y >> z) for x, y in cells} for cells in shots] for z in range(72))
    assert seen in map(from_corner, zoomed)


def test_a_vast_run_zooms_out(draw):
    first, *_, last = draw(
        named("gosper-glider-gun"), "out.gif", 10**9, 10**8, **PLAIN, image_size=100, ships=True
    )
    assert max(last.shape) <= 100
    assert cells_in(first).population == 1
    assert cells_in(last).bbox.width > 40


@pytest.mark.parametrize(
    ("seed", "generations", "every", "frames"),
    [
        ("pulsar", None, 1, 3),
        ("pulsar", 2, 1, 3),
        ("pulsar", 3, 1, 3),
        ("pulsar", 10, 1, 9),
        ("pulsar", 11, 1, 12),
        ("pulsar", 11, 2, 6),
        ("block", 5, 1, 6),
        ("glider", None, 1, 4),
        ("diehard", None, 1, 131),
        ("gosper-glider-gun", None, 1, 301),
    ],
)
def test_how_many_frames(draw, seed, generations, every, frames):
    assert len(draw(named(seed), generations=generations, every=every, cell_size=1)) == frames


@BOTH
@pytest.mark.parametrize("seed", ["glider", "lwss"])
@pytest.mark.parametrize("turn", [0, 180])
def test_the_view_travels_with_a_spaceship(draw, name, seed, turn):
    ship = pylife.lookup(seed).rotate(turn)
    populations = [each.population for each in pylife.World(ship).generations(11)]
    frames = draw(pylife.World(ship), name, 12, alive="red", cell_size=8)
    assert np.array_equal(frames[:8], frames[4:])
    assert [(frame[..., 0] == 255).sum() / 7**2 for frame in frames] == populations


def test_without_loop_a_spaceship_crosses_the_view(draw):
    first, *between, last = map(
        cells_in, draw(named("glider"), generations=40, loop=False, **PLAIN)
    )
    assert (len(between), last) == (39, first.shift(10, 10))


def test_a_png_is_a_still_unless_given_generations(draw):
    [still] = draw(named("r-pentomino"), "out.png", **PLAIN)
    assert cells_in(still) == pylife.lookup("r-pentomino").shift(2, 2)
    [ash] = draw(named("r-pentomino"), "out.png", 1103, still=True, ships=True, **PLAIN)
    assert cells_in(ash).population == 116
    [far] = draw(named("glider"), "out.png", 10**12, still=True, **PLAIN)
    assert cells_in(far).population == 5


@BOTH
def test_decaying_states_have_their_own_colours(draw, name):
    def colors(**options):
        world = pylife.World([(0, 0)], "/2/5", pylife.Bounded(1, 1))
        return [tuple(frame[0, 0]) for frame in draw(world, name, 4, **PLAIN, **options)]

    assert len(set(colors())) == 5
    alive, *decaying, dead = colors(decaying="blue")
    assert (alive, decaying[0], dead) == ((255, 255, 255), (0, 0, 255), (0, 0, 0))
    assert decaying[0] > decaying[1] > decaying[2] > dead


@BOTH
@pytest.mark.parametrize(("delay", "milliseconds"), [(0.25, 250), (0, 20), (100, 100_000)])
def test_the_delay_is_each_frames_time(tmp_path, name, delay, milliseconds):
    pylife.run(named("blinker"), generations=1, delay=delay, output=tmp_path / name)
    with Image.open(tmp_path / name) as image:
        assert (image.info["duration"], image.info["loop"]) == (milliseconds, 0)


@pytest.mark.parametrize("name", ["out.gif", "out.png", "out.html"])
def test_frames_are_not_all_held_at_once(tmp_path, monkeypatch, name):
    images, counts = pylife.Film.images, []

    def counting(film):
        for index, image in enumerate(images(film)):
            if index in (5, 55):
                counts.append(sum(type(each) is Image.Image for each in gc.get_objects()))
            yield image

    monkeypatch.setattr(pylife.Film, "images", counting)
    pylife.run(named("acorn"), generations=60, output=tmp_path / name, options=PLAIN)
    assert counts[1] <= counts[0]


@pytest.mark.parametrize("image_size", [32, 256])
def test_a_film_long_enough_to_be_compressed_looks_the_same(draw, monkeypatch, image_size):
    def frames():
        world = pylife.World(pylife.soup(100, 100, seed=1), "StarWars")
        return draw(world, generations=8, image_size=image_size)

    plain = frames()
    monkeypatch.setattr("pylife.pictures.film._MOST_BYTES_UNCOMPRESSED", 1)
    assert np.array_equal(frames(), plain)


def test_progress_covers_stepping_and_then_encoding():
    reports, recorder = [], pylife.Recorder(lambda film, run: list(film.images()))
    with pylife.Run(named("acorn"), [recorder], generations=2, delay=0) as run:
        run.play(lambda *report: reports.append(report))
    assert list(dict.fromkeys(reports)) == [(1, 2), (2, 2), (0, 3), (1, 3), (2, 3)]


def test_csv(command, tmp_path):
    assert command("diehard", "-o", "out.csv").returncode == 0
    rows = (tmp_path / "out.csv").read_text().splitlines()
    assert (rows[:2], rows[-1], len(rows)) == (["generation,population", "0,7"], "130,0", 132)


def test_a_dash_is_standard_output(command, tmp_path):
    table = command("glider", "-g", "1", "--renderer", "csv", "-o", "-").stdout
    assert table == "generation,population\n0,5\n1,5\n"
    assert command("block", "-g", "0", "-o", "-").stdout == command("block", "-g", "0").stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["out.gif", "out.png", "out.html", "out.csv"])
def test_an_interrupted_run_leaves_the_old_file(tmp_path, name):
    class Interrupts:
        @pylife.hookimpl
        def pylife_frame(self, frame):
            if frame.epoch == 3:
                raise KeyboardInterrupt

    (path := tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        pylife.run(named("acorn"), generations=9, output=path, plugins=[Interrupts()])
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("-o nowhere/out.gif", "cannot write"),
        ("-o nowhere/out.csv", "cannot write"),
        ("-o out.gif --option alive=greeen", "alive is a colour"),
        ("-o out.gif --option dead=rgb(300,0,0)", "from 0 to 255"),
        ("-o out.svg --option decaying=hsl(0,900%,50%)", "from 0 to 255"),
        ("-o out.png --option image_size=20 --option caption=true", "its caption"),
        ("-o out.png --option cell_size=0", "at least 1"),
        ("-o out.png --option cell_size=2000", "smaller cell_size"),
        ("-o out.png --option image_size=99999", "at most 8192"),
        ("-o out.html -g 1e9", "--every"),
    ],
)
def test_refusals_come_first_and_in_one_line(command, tmp_path, words, reason):
    done = command("glider", *words.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert reason in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("cells", "size", "colors"),
    [
        (pylife.Pattern([(0, 0)]), (80, 80), 3),
        (pylife.Pattern(), (80, 80), 2),
        (pylife.Pattern({(0, 0): 1, (1, 0): 2, (2, 0): 255}), (112, 80), 5),
        (pylife.Pattern([(0, 0), (2**99, 0)]), (517, 5), 2),
        (pylife.World([(0, 0)], topology=pylife.Torus(512, 100)), (512, 100), 2),
    ],
)
def test_jupyter_gets_a_picture(cells, size, colors):
    image = Image.open(io.BytesIO(cells._repr_png_()))
    assert (image.size, len(image.getcolors())) == (size, colors)


def test_escaping_ships_do_not_set_the_frame(draw):
    [ash] = draw(named("acorn"), "out.png", 5206, still=True, **PLAIN)
    assert (cells_in(ash).population, cells_in(ash).bbox[2:]) == (633 - 13 * 5, (168, 215))


def test_ships_stay_in_the_picture_until_they_leave_it(draw):
    world = named("r-pentomino")
    expected = [each.cells for each in world.replace().generations(1100)][::20]
    frames = draw(world, "out.png", 1100, 20, **PLAIN)
    height, width, _ = frames[0].shape
    dx, dy = (expected[0].bbox[axis] - cells_in(frames[0]).bbox[axis] for axis in (0, 1))
    assert width < expected[-1].bbox.width / 2
    for frame, cells in zip(frames, expected, strict=True):
        assert cells_in(frame).shift(dx, dy) == cells.crop((dx, dy, width, height))


@pytest.mark.parametrize("still", [False, True])
def test_a_view_is_the_picture(draw, still):
    world, view = named("glider"), (-1, 2, 9, 5)
    frames = draw(world, "out.png", 12, view=view, still=still, **PLAIN)
    assert len(frames) == (1 if still else 13)
    assert np.array_equal(frames[-1].any(axis=2), world.to_array(view))


def test_shots_are_shaded_alike_whatever_zoom_they_were_taken_at():
    small = pylife.soup(64, 32, 0.04, seed=1) | pylife.soup(64, 32, seed=2).shift(0, 32)
    with closing(pylife.Film(pylife.PictureStyle(image_size=32, cell_size=1))) as film:
        film.add(small)
        film.add(small | pylife.Pattern([(400, 400)]))
        first, second = (np.array(image)[:10, :10].astype(int) for image in film.images())
    assert np.array_equal(first > 0, second > 0) and abs(first - second).max() <= 1
    assert 0 < first[2:4, 2:6].max() < first[4:6, 2:6].min()


@BOTH
def test_all_256_colours_of_a_rule_are_used(draw, name):
    colors = [(state, 255 - state, 7) for state in range(256)]
    rule = many_states(colors)
    world = pylife.World(pylife.Pattern.from_array([range(256)]), rule, pylife.Torus(256, 1))
    [frame] = draw(world, name, 0, cell_size=8, caption=True)
    assert list(map(tuple, frame[2, 2::8])) == colors


def many_states(colors):
    tree = f"@TABLE\nn_states:{len(colors)}\nneighborhood:vonNeumann\nsymmetries:none\n1,1,1,1,1,2"
    listed = "\n".join(f"{state} {r} {g} {b}" for state, (r, g, b) in enumerate(colors))
    return pylife.parse(
        f"x = 1, y = 1, rule = Many\nA!\n@RULE Many\n{tree}\n@COLORS\n{listed}\n"
    ).rule


def test_a_hexagonal_rule_has_neighbours_equally_far(draw):
    rule = pylife.Rule("B2/S34H")
    ring = pylife.Pattern(dict(zip(rule.neighborhood, range(1, 7), strict=True)))
    [frame] = draw(
        pylife.World(ring, "B2/S34/C7H"), "out.png", cell_size=40, grid=False, dead="black"
    )
    colors = {tuple(color) for color in frame.reshape(-1, 3)} - {(0, 0, 0)}
    centres = np.array([np.argwhere((frame == color).all(axis=2)).mean(axis=0) for color in colors])
    assert np.allclose(np.hypot(*(centres - centres.mean(axis=0)).T), [40] * 6, atol=1)


def test_a_caption_goes_under_the_cells_and_counts(draw):
    bare = draw(named("block"), "out.png", 2, loop=False, image_size=200)
    frames = draw(named("block"), "out.png", 2, loop=False, image_size=200, caption=True)
    assert max(frames[0].shape) <= 200 and frames[0].shape[0] > 180
    assert len({frame.tobytes() for frame in bare}) == len({f[:-24].tobytes() for f in frames}) == 1
    assert len({frame[-24:].tobytes() for frame in frames}) == 3


def test_an_svg_is_the_last_generation(tmp_path):
    world, path = named("acorn"), tmp_path / "out.svg"
    pylife.run(world, generations=40, output=path, options=PLAIN | {"caption": True})
    root = ElementTree.parse(path).getroot()
    [alive] = root.findall(".//{*}path")
    runs = [map(int, run) for run in re.findall(r"M(\d+) (\d+)h(\d+)v1", alive.get("d"))]
    cells = pylife.Pattern([(x + at, y) for x, y, length in runs for at in range(length)])
    assert cells.shift(world.bbox.x - 2, world.bbox.y - 2) == world.cells
    assert alive.get("fill") == "#ffffff"
    assert root.find("{*}text").text == f"generation 40, population {world.population}"


def test_a_recorder_gets_the_options_without_declaring_them(tmp_path):
    sizes = []

    def develop(film, run):
        sizes.append(next(film.images()).size)

    own = pylife.Renderer("own", "", lambda: pylife.Recorder(develop), suffixes=[".own"])
    pylife.run(named("block"), own, 0, output=tmp_path / "x.own", options={"cell_size": "3"})
    assert sizes == [(18, 18)]
