"""Zoomed-out pixels, compared with a count of the cells in each."""

import random
from collections import Counter, defaultdict

import pytest

import pylife
from pylife import Box, Pattern, View, World, drawing
from pylife.drawing.shading import Densities


def share_of(density):
    """The least share that `raster.h` gives that density."""
    octave, step = divmod(density + 1, 8)
    return (8 + step) / 8 * 2.0 ** (octave - 32)


def ash(side):
    world = World(pylife.soup(side, side, seed=1), topology=pylife.Torus(side, side))
    world.step(4000)
    return Pattern(list(world.cells))


@pytest.mark.parametrize("states", [2, 7, 256])
@pytest.mark.parametrize("engine", [None, "dense", "tiles", "hash"])
def test_each_pixel_has_its_cells_share_and_any_majority(engine, states):
    chance = random.Random(states)
    cells = {
        (x, y): 1 + 37 * (x // 24 + y // 40 + (chance.random() < 0.1)) % (states - 1)
        for x, y in pylife.soup(150, 130, 0.2, seed=2) | pylife.soup(40, 70, 1).shift(70, 9)
    }
    source = Pattern(cells)
    if engine:
        source = World(
            source,
            f"B3/S23/C{states}",
            pylife.Torus(150, 130) if engine == "dense" else None,
            engine,
        )
    for zoom in [*range(1, 10), 15]:
        view = View(chance.randint(-70, 30), chance.randint(-70, 30), 37, 21, zoom)
        inside = defaultdict(Counter)
        for (x, y), state in cells.items():
            inside[x - view.x >> zoom, y - view.y >> zoom][state] += 1
        seen = Densities.of(source, view)
        for at, (state, density) in enumerate(zip(seen.states, seen.densities, strict=True)):
            counts = inside[at % 37, at // 37]
            if not counts:
                assert (state, density) == (0, 0)
                continue
            pixel = Box(view.x + (at % 37 << zoom), view.y + (at // 37 << zoom), 2**zoom, 2**zoom)
            _, _, width, height = pixel.intersection((engine and source.topology.box) or pixel)
            share = counts.total() / (width * height)
            rounding = 0 if width * height == 4**zoom else share / 10**6
            assert share_of(density) - rounding <= share < share_of(density + 1) + rounding
            commonest, count = counts.most_common(1)[0]
            assert state == commonest if count > 0.8 * counts.total() else state in counts


@pytest.mark.parametrize("zoom", [40, 61, 200, 4000])
def test_a_lone_cell_shows_however_far_out(zoom):
    cells = Pattern([(0, 0), (2 << zoom, 0)])
    assert list(drawing.density_levels(cells, View(-5, -5, 4, 1, zoom)).pixels) == [1, 0, 1, 0]


def test_a_tree_of_very_many_nodes_is_shaded_as_a_grid_is():
    soup = pylife.soup(7500, 7500, 0.03, seed=1)
    view = View(-11, 5, 30, 30, 5)
    assert drawing.shade(soup, view) == drawing.shade(soup.crop(view.box), view)


@pytest.mark.parametrize("zoom", [4, 5, 6, 7])
def test_a_glider_ash_and_a_busy_soup_look_different(zoom):
    busy = World(pylife.soup(256, 256, seed=1), topology=pylife.Torus(256, 256))
    busy.step(50)
    levels = []
    for cells in pylife.lookup("glider"), ash(256), busy, pylife.soup(256, 256, seed=1):
        lit = sorted(
            filter(
                None,
                drawing.density_levels(cells, View(0, 0, 256 >> zoom, 256 >> zoom, zoom)).pixels,
            )
        )
        levels.append(lit[len(lit) // 2])
    assert levels == sorted(set(levels))


def test_shading_leaves_the_plain_raster_as_it_was():
    assert set(pylife.soup(64, 64, seed=1).raster(View(0, 0, 9, 9, 3)).pixels) == {0, 1}


def test_zoomed_out_states_keep_their_colours():
    rule = pylife.Rule("LifeHistory")
    cells = Pattern({(x, y): 2 + 2 * (x // 8) for x in range(16) for y in range(8)}, rule=rule)
    raster = drawing.shade(cells, View(0, 0, 3, 1, 3))
    assert [raster.colors[at] for at in raster.pixels] == [rule.colors[at] for at in (2, 4, 0)]


@pytest.mark.parametrize("most", [8, 15, 240, 256])
@pytest.mark.parametrize("states", [2, 3, 40, 256])
@pytest.mark.parametrize("zoom", [0, 2])
def test_a_palette_keeps_within_its_colours(most, states, zoom):
    cells = Pattern({(4 * state, 0): state for state in range(1, states)})
    palette = drawing.Palette.of(states=states, most=most)
    raster = drawing.shade(cells, View(0, 0, 4 * states, 1, zoom), palette)
    assert max(raster.pixels) < len(raster.colors) <= most
    assert len(raster.pixels) - raster.pixels.count(0) == states - 1


def test_plain_text_is_shaded_too():
    cells = pylife.soup(32, 32, seed=1) | pylife.lookup("glider").shift(64, 0)
    assert drawing.shaded_text_rows(cells, View(0, 0, 3, 1, 5)) == ["@.*"]


def test_without_colour_denser_pixels_have_more_dots():
    counts = []
    for density in 0.03, 0.13, 0.25, 0.5:
        soup = pylife.soup(128, 128, density, seed=1)
        raster, style = drawing.glyph_raster(soup, View(0, 0, 1, 1, 7), "half", None)
        counts.append((style, raster.pixels.count(1)))
    assert counts == [("braille", dots) for dots in (2, 3, 3, 4)]
