"""Viewports, painting, forecasts and speeds, with no widgets."""

from itertools import pairwise, product

import pytest

from pylife import Bounded, Box, Infinite, Klein, Pattern, Sphere, Torus, World, soup
from pylife.drawing import shade
from pylife.lab.frames import forecast
from pylife.lab.marks import DOT, EDGE, GHOST, SELECTED, Marks, marked
from pylife.lab.runner import RATES, Speed
from pylife.lab.shapes import line
from pylife.lab.terminal.board import board_rows
from pylife.lab.viewport import Viewport


def painted(cells, viewport, grid=Infinite(), marks=Marks(), dots=False):  # noqa: B008
    picture = shade(Pattern(cells), viewport.view)
    return board_rows(viewport, marked(viewport, picture, grid, marks, dots))


def as_text(rows):
    return ["".join(run.text for run in row) for row in rows]


def test_lines_are_unbroken_in_every_direction():
    for end in product(range(-6, 7), repeat=2):
        cells = list(line((0, 0), end))
        assert (cells[0], cells[-1]) == ((0, 0), end)
        assert all(max(abs(x - u), abs(y - v)) <= 1 for (x, y), (u, v) in pairwise(cells))


@pytest.mark.parametrize("level", [0, 1, 2, 3, 40])
def test_each_character_shows_the_cell_that_a_click_on_it_reaches(level):
    viewport = Viewport(10, 4, -3, 7, level)
    for column, row in product(range(10), range(4)):
        assert as_text(painted([viewport.cell_at(column, row)], viewport))[row][column] != " "


def test_a_fitted_view_holds_the_whole_box():
    for columns, width, x in product(
        (54, 55, 160), (1, 26, 27, 28, 54, 108, 215, 10**12), (-7, 0, 5)
    ):
        box = Box(x, x, width, width // 3 + 1)
        shown = Viewport(columns, 20).fitting(box).view.box
        assert shown.union(box) == shown


def test_a_view_moves_no_further_than_it_takes_to_reach_a_cell():
    viewport = Viewport(10, 4)
    assert viewport.reaching((2, 1)) == viewport
    assert viewport.reaching((3, -5)) == viewport.panned(1, -3)


def test_a_grid_has_a_wall_and_dots_and_a_cursor():
    rows = painted([(0, 0)], Viewport(12, 4, 1, 1), Bounded(3, 2), marks=Marks((2, 1)), dots=True)
    assert as_text(rows) == ["  ██████████", "  ████· · ██", "  ██· · []██", "  ██████████"]
    assert [run.shade for run in rows[1]] == [EDGE, 1, DOT, EDGE]


@pytest.mark.parametrize("level", [0, 1, 2, 9])
def test_selections_and_ghosts_show_at_every_zoom(level):
    viewport, box = Viewport(20, 10, level=level), Box(0, 0, 4 << level, 4 << level)
    marks = Marks(selection=box, ghost=Pattern([(-3 << level, 0)]))
    shades = {run.shade for row in painted([(0, 0)], viewport, marks=marks) for run in row}
    assert {SELECTED, GHOST} <= shades


@pytest.mark.parametrize("hexagonal", [False, True])
@pytest.mark.parametrize("level", [0, -1, -2])
def test_a_click_reaches_the_large_or_staggered_cell_that_is_drawn_there(level, hexagonal):
    viewport = Viewport(26, 9, -3, 7, level, hexagonal)
    for column, down in product(range(0, 26, 2 << -level), range(0, 9, 1 << -level)):
        row = painted([viewport.cell_at(column, down)], viewport)[down]
        assert [run.shade for run in row for _ in run.text][column] == 1
    for cell in (40, -3), (-40, 30), (3, 50):
        moved = viewport.reaching(cell)
        assert cell in {moved.cell_at(*place) for place in product(range(26), range(9))}


def test_a_hexagonal_cell_is_ringed_by_its_neighbours():
    ring = World(rule="B2/S34H").rule.neighborhood
    rows = as_text(painted(ring, Viewport(10, 3, hexagonal=True)))
    assert [row.strip() for row in rows] == ["████", "██  ██", "████"]
    assert rows[0].index("█") == rows[2].index("█") == rows[1].index("█") + 1


def test_large_cells_show_their_counts_and_fates():
    viewport, world = Viewport(20, 6, 1, 0, -1), World([(0, 0), (1, 0), (2, 0)])
    raster = marked(viewport, shade(world, viewport.view), Infinite(), Marks())
    rows = as_text(board_rows(viewport, raster, forecast(world, viewport.view)))
    assert [row.split() for row in rows[0::2]] == [
        ["1", "2", "+3", "2", "1"],
        ["1", "×1", "2", "×1", "1"],
        ["1", "2", "+3", "2", "1"],
    ]


@pytest.mark.parametrize("grid", [Infinite(), Torus(7, 6), Bounded(7, 6), Klein(7, 6), Sphere(7)])
@pytest.mark.parametrize("rule", ["Life", "B2/S34H", "Brian's Brain", "R2,C2,S5-9,B7-8", "B013/S2"])
def test_a_forecast_comes_true_across_every_edge(rule, grid):
    world = World(soup(7, 6, seed=3), rule, grid)
    world.step()
    view = Viewport(36, 16, 3, 3, -1).view
    told, after = forecast(world, view), world.next_generation()
    places = product(range(view.y, view.box.bottom), range(view.x, view.box.right))
    for (y, x), (count, alive, alive_next) in zip(places, told, strict=True):
        if grid.contains(x, y):
            around = (world[x + dx, y + dy] == 1 for dx, dy in world.rule.neighborhood)
            assert count == sum(lit != world.background for lit in around)
            assert alive == ((world[x, y] == 1) != world.background)
            assert alive_next == ((after[x, y] == 1) != after.background)


def test_a_rate_that_cannot_be_kept_gives_way_but_doubling_does_not():
    fastest, doubling = Speed(len(RATES) - 1), Speed(len(RATES))
    for _ in range(20):
        fastest.note_step(0)
        doubling.note_step(1)
    assert fastest.stride / fastest.seconds == RATES[-1] and doubling.stride == 2**20
    for _ in range(3):  # on a world that takes a millisecond a generation
        fastest.note_step(fastest.stride / 1000)
        assert fastest.stride == 7
