"""Edits, undo and rewind, with no widgets."""

import random
from pathlib import Path

import pytest

import pylife
from pylife import Bounded, Box, GridError, Infinite, Pattern, Rule, RuleError, Torus
from pylife.app import history
from pylife.app.editor import Editor
from pylife.app.history import History
from pylife.app.lab import Lab, WouldDropCells
from pylife.app.recovery import recent_recovery, recover
from pylife.app.rule_bits import switch_count, with_toggled

GLIDER = pylife.lookup("glider")


def editing(cells=(), **metadata):
    lab = Lab(Pattern(cells, **metadata))
    editor = Editor(lambda work: work(lab))
    editor.grid = lab.world.topology
    return lab, editor


def go_back(lab, epoch):
    reached = lab.rewind(epoch)
    if reached is not None and reached > lab.world.epoch:
        lab.step(reached - lab.world.epoch)
    return reached


def test_undo_takes_back_a_whole_run_and_then_the_edit_before_it():
    lab = Lab(Pattern())
    lab.stamp(GLIDER)
    lab.step(4)
    lab.checkpoint()
    lab.step(4)
    assert lab.undo() and (lab.world.epoch, lab.world.cells) == (0, GLIDER)
    assert lab.undo() and not lab.world.cells and not lab.undo()
    assert lab.redo() and lab.redo() and not lab.redo()
    assert (lab.world.epoch, lab.world.cells) == (8, GLIDER.shift(2, 2))


@pytest.mark.parametrize("seed", range(5))
def test_stepping_back_retraces_every_generation_through_edits_and_rule_changes(seed):
    choose, seen = random.Random(seed), {}
    lab = Lab(pylife.soup(16, 16, seed=seed).replace(topology=Torus(16, 16)))
    for epoch in range(60):
        if choose.random() < 0.2:
            lab.toggle((choose.randrange(16), choose.randrange(16)))
        if choose.random() < 0.1:
            lab.set_rule(Rule(choose.choice(["Life", "HighLife", "Maze"])))
        seen[epoch] = lab.world.cells, lab.world.rule
        lab.step(1)
        if choose.random() < 0.2:
            lab.checkpoint()
    for epoch in reversed(range(60)):
        assert go_back(lab, epoch) == epoch
        assert (lab.world.cells, lab.world.rule) == seen[epoch]
    assert go_back(lab, -1) is None


def test_an_edit_that_a_rewind_passes_can_be_redone():
    lab = Lab(GLIDER)
    lab.step(4)
    lab.toggle((9, 9))
    go_back(lab, 3)
    assert lab.redo() and lab.world.cells == GLIDER.shift(1, 1) | Pattern([(9, 9)])


def test_a_rewind_stops_where_the_world_began():
    lab = Lab(GLIDER)
    lab.step(100)
    pylife.write(GLIDER.replace(epoch=50), "later.rle")
    lab.open(Path("later.rle"))
    lab.step(10)
    assert go_back(lab, 20) == 50 and lab.world.cells == GLIDER


def test_history_keeps_to_its_budget_and_thins_checkpoints_before_it_forgets_the_start():
    start = pylife.soup(128, 128, seed=1).replace(rule="B34/S34", topology=Torus(128, 128))
    lab, budget = Lab(start), 8 * start._tree.stored_bytes
    lab.history = History(budget)
    for _ in range(100):
        lab.step(3)
        lab.checkpoint()
        assert lab.history.stored_bytes <= budget
    assert go_back(lab, 0) == 0 and lab.world.cells == start
    for x in range(40):
        lab.toggle((x, 0))
    assert lab.history.stored_bytes <= budget
    assert 1 < sum(iter(lab.undo, False)) < 40


def test_history_keeps_a_bounded_number_of_small_edits(monkeypatch):
    monkeypatch.setattr(history, "MOST_MOMENTS", 10)
    lab = Lab(Pattern())
    for x in range(30):
        lab.toggle((x, 0))
    assert sum(iter(lab.undo, False)) == 10


def test_only_drawing_counts_as_unsaved_and_it_is_kept_as_drawn():
    lab = Lab(GLIDER)
    lab.step(4)
    lab.set_rule(Rule("HighLife"))
    assert lab.unsaved is None
    lab.toggle((9, 9))
    drawn = lab.world.cells
    lab.step(4)
    assert lab.unsaved == drawn
    lab.save(Path("mine.rle"))
    assert lab.unsaved is None and lab.title == "mine.rle"
    lab.toggle((20, 20))
    assert lab.unsaved and lab.undo() and lab.unsaved is None


def test_a_refused_edit_changes_nothing():
    lab = Lab(GLIDER.replace(topology=Torus(8, 8)))
    with pytest.raises(GridError, match="36x9 does not fit the 8x8 torus"):
        lab.stamp(pylife.lookup("gosper-glider-gun"))
    with pytest.raises(RuleError):
        lab.stamp(Pattern({(5, 5): 2}))
    with pytest.raises(WouldDropCells):
        lab.set_grid(Torus(2, 2))
    assert lab.world.cells == GLIDER and lab.unsaved is None and not lab.undo()


def test_a_rule_with_fewer_states_keeps_the_live_cells():
    far = 10**12
    lab = Lab(Pattern({(0, 0): 1, (1, 0): 2, (2, 0): 3, (far, -far): 1}, rule="Star Wars"))
    lab.set_rule(Rule("Life"))
    assert set(lab.world.cells) == {(0, 0), (far, -far)}


@pytest.mark.parametrize(
    ("old", "corner", "new", "expected"),
    [
        (Infinite(), (-100, 500), Torus(9, 9), (3, 3)),
        (Torus(10, 10), (1, 1), Bounded(20, 30), (6, 11)),
        (Torus(100, 100), (0, 97), Torus(10, 10), (0, 7)),
        (Torus(10, 10), (1, 2), Infinite(), (1, 2)),
        (Infinite(), (-7, -7), Torus(None, 9), (-7, 3)),
    ],
)
def test_a_new_grid_keeps_cells_that_can_fit(old, corner, new, expected):
    lab = Lab(GLIDER.shift(*corner).replace(topology=old))
    lab.set_grid(new)
    assert (lab.world.cells, lab.world.topology) == (GLIDER.shift(*expected), new)


@pytest.mark.parametrize("grid", [Infinite(), Torus(None, 5), Torus(10**6, 10**6)])
def test_a_soup_on_an_endless_or_vast_grid_is_made_in_view(grid):
    lab, in_view = Lab(Pattern(topology=grid)), Box(0, 0, 30, 30)
    lab.new_soup(in_view)
    assert lab.world.population > 20 and in_view.union(lab.world.bbox) == in_view


def test_strokes_and_stamps_stay_on_the_grid():
    lab, editor = editing(topology=Bounded(6, 6))
    editor.move_to((-3, 0))
    editor.begin_stroke(erasing=False)
    editor.move_to((20, 0))
    editor.finish()
    editor.apply()
    editor.hold(GLIDER)
    editor.move_to((50, 50))
    editor.apply()
    assert set(lab.world.cells) == {(x, 0) for x in range(6)} | set(GLIDER.shift(3, 3))


def test_a_stroke_ends_if_the_view_leaps_away():
    lab, editor = editing()
    editor.begin_stroke(erasing=False)
    editor.move_to((1, 0))
    editor.move_to((10**12, 0))
    assert set(lab.world.cells) == {(0, 0), (1, 0)}


@pytest.mark.parametrize("box", [Box(-1, 0, 7, 4), Box(0, -2, 3, 8), Box(0, 0, 4, 4)])
def test_a_selection_turns_with_its_margins_and_comes_full_circle(box):
    corners = Pattern([(box.x, box.y), (box.right - 1, box.bottom - 1)])
    lab, editor = editing(GLIDER)
    editor.select(box)
    editor.turn("rotate")
    framed = (GLIDER | corners).rotate(90) - corners.rotate(90)
    moved = framed.shift(editor.selection.x - box.x, editor.selection.y - box.y)
    assert not moved - lab.world.cells and lab.world.population == 5
    for turn in "rotate", "x", "y":
        editor.turn(turn)
    assert (editor.selection, lab.world.cells) == (box, GLIDER)


@pytest.mark.parametrize(
    ("rule", "switches", "toggled"),
    [("Life", 9, "B13/S23"), ("B2/S34H", 7, "B12/S34H"), ("Star Wars", 9, "345/12/4")],
)
def test_a_switch_keeps_the_neighbourhood_and_states(rule, switches, toggled):
    assert switch_count(Rule(rule)) == switches
    assert with_toggled(Rule(rule), "birth", 1) == Rule(toggled)


def test_rules_that_counts_do_not_describe_have_no_switches():
    assert switch_count(Rule("tlife")) == switch_count(Rule("Bosco")) == 0


def test_recovery_falls_back_to_the_folder_for_temporary_files(tmp_path, monkeypatch):
    assert recent_recovery() is None
    assert recover(GLIDER, "a") == recent_recovery()
    Path("file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert pylife.read(recover(GLIDER, "b")) == GLIDER
