"""Viewports, painting, ages and speeds, with no widgets."""

from itertools import pairwise, product

import pytest

from pylife import Bounded, Box, Infinite, Pattern, View
from pylife.app import painting
from pylife.app.ages import Ages
from pylife.app.painting import Marks, paint
from pylife.app.shapes import line
from pylife.app.speeds import RATES, Speed
from pylife.app.viewport import Viewport


def painted(cells, viewport, grid=Infinite(), **options):  # noqa: B008
    return paint(viewport, Pattern(cells).raster(viewport.view).pixels, grid, **options)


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
    rows = painted([(0, 0)], Viewport(12, 4, 1, 1), Bounded(3, 2), marks=Marks((2, 1)), paper=True)
    assert as_text(rows) == ["  ██████████", "  ████· · ██", "  ██· · []██", "  ██████████"]
    assert [run.shade for run in rows[1]] == [painting.WALL, 1, painting.PAPER, painting.WALL]


@pytest.mark.parametrize("level", [0, 1, 2, 9])
def test_selections_and_ghosts_show_at_every_zoom(level):
    viewport, box = Viewport(20, 10, level=level), Box(0, 0, 4 << level, 4 << level)
    marks = Marks(selection=box, ghost=Pattern([(-3 << level, 0)]))
    shades = {run.shade for row in painted([(0, 0)], viewport, marks=marks) for run in row}
    assert {painting.SELECTED, painting.GHOST} <= shades


def test_ages_grow_with_generations_and_survive_a_pan():
    ages, view, block = Ages(), View(0, 0, 3, 1), Pattern([(1, 0)])
    ages.shades(Pattern().raster(view), 0)
    assert [ages.shades(block.raster(view), epoch)[1] for epoch in (1, 1, 2, 3)] == [1, 1, 2, 3]
    wider = block | Pattern([(2, 0), (3, 0)])
    assert list(ages.shades(wider.raster(View(1, 0, 3, 1)), 3)) == [3, 1, 5]


def test_a_rate_that_cannot_be_kept_gives_way_but_doubling_does_not():
    fastest, doubling = Speed(len(RATES) - 1), Speed(len(RATES))
    for _ in range(20):
        fastest.note_step(0)
        doubling.note_step(1)
    assert fastest.stride / fastest.seconds == RATES[-1] and doubling.stride == 2**20
    fastest.note_step(1)
    assert fastest.stride / fastest.seconds == RATES[-1] / 2
