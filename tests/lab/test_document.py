"""Edits, undo and rewind, with no widgets."""

import random
import sys
from pathlib import Path

import pytest
from systems import move_user_folders, unix_only

import pylife
from pylife import Bounded, Box, GridError, Infinite, Pattern, Rule, RuleError, Torus
from pylife.lab import history
from pylife.lab.choices import switches, with_toggled
from pylife.lab.document import Document, WouldDropCells
from pylife.lab.drawings import recent_recovery, recover
from pylife.lab.editor import Editor, advance, clear_outside, fill, move, new_soup, stamp, toggle

GLIDER = pylife.lookup("glider")


def editing(cells=(), **metadata):
    document = Document(Pattern(cells, **metadata))
    editor = Editor(lambda work: work(document))
    editor.grid = document.world.topology
    return document, editor


def go_back(document, epoch):
    reached = document.rewind(epoch)
    if reached is not None and reached > document.world.epoch:
        document.step(reached - document.world.epoch)
    return reached


def test_undo_takes_back_a_whole_run_and_then_the_edit_before_it():
    document = Document(Pattern())
    stamp(document, GLIDER)
    document.step(4)
    document.checkpoint()
    document.step(4)
    assert document.undo() and (document.world.epoch, document.world.cells) == (0, GLIDER)
    assert document.undo() and not document.world.cells and not document.undo()
    assert document.redo() and document.redo() and not document.redo()
    assert (document.world.epoch, document.world.cells) == (8, GLIDER.shift(2, 2))


@pytest.mark.parametrize("seed", range(5))
def test_stepping_back_retraces_every_generation_and_keeps_the_rule(seed):
    choose, seen = random.Random(seed), {}
    document = Document(pylife.soup(16, 16, seed=seed).replace(topology=Torus(16, 16)))
    for epoch in range(60):
        if choose.random() < 0.2:
            toggle(document, (choose.randrange(16), choose.randrange(16)))
        if choose.random() < 0.1:
            document.set_world(Rule(choose.choice(["Life", "HighLife", "Maze"])))
        seen[epoch] = document.world.cells
        document.step(1)
        if choose.random() < 0.2:
            document.checkpoint()
    rule = document.world.rule
    for epoch in reversed(range(60)):
        assert go_back(document, epoch) == epoch
        assert (document.world.cells, document.world.rule) == (seen[epoch], rule)
    assert go_back(document, -1) is None


def test_going_back_past_an_edit_is_undone_in_one_step():
    document = Document(GLIDER)
    document.step(4)
    toggle(document, (9, 9))
    go_back(document, 3)
    go_back(document, 1)
    assert document.undo() and document.world.cells == GLIDER.shift(1, 1) | Pattern([(9, 9)])


def test_a_rewind_stops_where_the_world_began():
    document = Document(GLIDER)
    document.step(100)
    pylife.write(GLIDER.replace(epoch=50), "later.rle")
    document.open(Path("later.rle"))
    document.step(10)
    assert go_back(document, 20) == 50 and document.world.cells == GLIDER


def test_history_keeps_to_its_budget_and_thins_checkpoints_before_it_forgets_the_start(monkeypatch):
    start = pylife.soup(128, 128, seed=1).replace(rule="B34/S34", topology=Torus(128, 128))
    document, budget = Document(start), 8 * sys.getsizeof(start)
    monkeypatch.setattr(history, "MOST_BYTES", budget)
    for _ in range(100):
        document.step(3)
        document.checkpoint()
        assert document.history.stored_bytes <= budget
    assert go_back(document, 0) == 0 and document.world.cells == start
    for x in range(40):
        toggle(document, (x, 0))
    assert document.history.stored_bytes <= budget
    assert 1 < sum(iter(document.undo, False)) < 40


def test_history_keeps_a_bounded_number_of_small_edits(monkeypatch):
    monkeypatch.setattr(history, "MOST_SNAPSHOTS", 10)
    document = Document(Pattern())
    for x in range(30):
        toggle(document, (x, 0))
    assert sum(iter(document.undo, False)) == 10


def test_only_drawing_counts_as_unsaved_and_it_is_kept_as_drawn():
    document = Document(GLIDER)
    document.step(4)
    document.set_world(Rule("HighLife"))
    assert not document.unsaved
    toggle(document, (9, 9))
    drawn = document.world.cells
    document.step(4)
    assert document.unsaved == [drawn]
    document.save(Path("mine.rle"), drawn)
    assert not document.unsaved and document.title == "mine.rle"
    toggle(document, (20, 20))
    assert document.unsaved and document.undo() and not document.unsaved


def test_a_refused_edit_changes_nothing():
    document = Document(GLIDER.replace(topology=Torus(8, 8)))
    with pytest.raises(GridError, match="36x9, does not fit"):
        stamp(document, pylife.lookup("gosper-glider-gun"))
    with pytest.raises(RuleError):
        stamp(document, Pattern({(5, 5): 2}))
    with pytest.raises(WouldDropCells):
        document.set_world(grid=Torus(2, 2))
    assert document.world.cells == GLIDER and not document.unsaved and not document.undo()


def test_an_edit_keeps_the_world_and_one_that_fails_halfway_is_taken_back():
    document = Document(GLIDER)
    world = document.world
    move(document, GLIDER.bbox, GLIDER.shift(1, 0).bbox)
    assert document.world is world and world.cells == GLIDER.shift(1, 0)
    with pytest.raises(RuleError):
        document.draw(remove=world.cells, add=Pattern({(5, 5): 2}))
    assert document.cells == GLIDER.shift(1, 0) and document.undo() and document.cells == GLIDER


def test_a_rule_with_fewer_states_keeps_the_live_cells():
    far = 10**12
    document = Document(
        Pattern({(0, 0): 1, (1, 0): 2, (2, 0): 3, (far, -far): 1}, rule="Star Wars")
    )
    document.set_world(Rule("Life"))
    assert set(document.world.cells) == {(0, 0), (far, -far)}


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
    document = Document(GLIDER.shift(*corner).replace(topology=old))
    document.set_world(grid=new)
    assert (document.world.cells, document.world.topology) == (GLIDER.shift(*expected), new)


@pytest.mark.parametrize("grid", [Infinite(), Torus(None, 5), Torus(10**6, 10**6)])
def test_a_soup_on_an_endless_or_vast_grid_is_made_in_view(grid):
    document, in_view = Document(Pattern(topology=grid)), Box(0, 0, 30, 30)
    new_soup(document, in_view)
    assert document.world.population > 20 and in_view.union(document.world.bbox) == in_view


def test_strokes_and_stamps_stay_on_the_grid():
    document, editor = editing(topology=Bounded(6, 6))
    editor.move_to((-3, 0))
    editor.begin_stroke(erasing=False)
    editor.move_to((20, 0))
    editor.finish()
    editor.apply()
    editor.hold(GLIDER)
    editor.move_to((50, 50))
    editor.apply()
    assert set(document.world.cells) == {(x, 0) for x in range(6)} | set(GLIDER.shift(3, 3))


def test_a_stroke_ends_if_the_view_leaps_away():
    document, editor = editing()
    editor.begin_stroke(erasing=False)
    editor.move_to((1, 0))
    editor.move_to((10**12, 0))
    assert set(document.world.cells) == {(0, 0), (1, 0)}


@pytest.mark.parametrize("box", [Box(-1, 0, 7, 4), Box(0, -2, 3, 8), Box(0, 0, 4, 4)])
def test_a_selection_turns_with_its_margins_and_comes_full_circle(box):
    corners = Pattern([(box.x, box.y), (box.right - 1, box.bottom - 1)])
    document, editor = editing(GLIDER)
    editor.select(box)
    editor.turn("rotate")
    framed = (GLIDER | corners).rotate(90) - corners.rotate(90)
    moved = framed.shift(editor.selection.x - box.x, editor.selection.y - box.y)
    assert not moved - document.world.cells and document.world.population == 5
    for turn in "rotate", "x", "y":
        editor.turn(turn)
    assert (editor.selection, document.world.cells) == (box, GLIDER)


@pytest.mark.parametrize(
    ("rule", "count", "toggled"),
    [("Life", 9, "B13/S23"), ("B2/S34H", 7, "B12/S34H"), ("Star Wars", 9, "345/12/4")],
)
def test_a_switch_keeps_the_neighbourhood_and_states(rule, count, toggled):
    assert len(switches(Rule(rule), "birth")) == count
    assert with_toggled(Rule(rule), "birth", 1) == Rule(toggled)


def test_rules_that_counts_do_not_describe_have_no_switches():
    assert switches(Rule("tlife"), "birth") == switches(Rule("Bosco"), "survive") == []


def test_recovery_falls_back_to_the_folder_for_temporary_files(tmp_path, monkeypatch):
    assert recent_recovery() is None
    assert recover([GLIDER], "a") == [recent_recovery()]
    Path("file").touch()
    move_user_folders(monkeypatch, tmp_path / "file")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert list(map(pylife.read, recover([GLIDER, GLIDER.flip()], "b"))) == [GLIDER, GLIDER.flip()]


@unix_only("earlier version")
def test_what_an_earlier_version_recovered_is_found_on_any_system(tmp_path, monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("pylife.lab.drawings.user_state_path", lambda name: tmp_path / "Library")
    (folder := tmp_path / ".local/state/pylife").mkdir(parents=True)
    pylife.write(GLIDER, path := folder / "recovered-20260101-120000-77.rle")
    assert recent_recovery() == path


def test_going_back_keeps_a_new_grid_unless_the_earlier_cells_need_the_old_one():
    document = Document(Pattern([(0, 0), (1, 0), (0, 1), (1, 1), (30, 30)]))
    document.step(3)
    document.set_world(Rule("HighLife"), Torus(8, 8))
    go_back(document, 1)
    assert (document.world.topology, document.world.population) == (Torus(8, 8), 4)
    go_back(document, 0)
    assert (document.world.topology, document.world.population) == (Infinite(), 5)
    assert document.world.rule == Rule("HighLife")


def test_a_new_course_after_going_back_is_the_one_that_is_retraced():
    document = Document(GLIDER)
    document.step(4)
    toggle(document, (3, 3))
    document.step(20)
    go_back(document, 2)
    document.step(30)
    assert go_back(document, 12) == 12 and document.world.cells == GLIDER.shift(3, 3)


def test_a_selection_is_moved_filled_cropped_and_advanced():
    block = pylife.lookup("block").shift(20, 0)
    document, editor = editing(GLIDER | block, topology=Bounded(30, 30))
    editor.select(Box(0, 0, 3, 3))
    editor.begin_move()
    editor.move_to((5, -9))
    assert editor.marks.ghost == GLIDER.shift(5, 0) and document.cells == GLIDER | block
    editor.finish()
    assert document.cells == GLIDER.shift(5, 0) | block
    box = editor.selection
    for _ in range(4):
        box = advance(document, box)
    assert (document.cells, box) == (GLIDER.shift(6, 1) | block, Box(5, 0, 4, 4))
    assert document.world.epoch == 0
    fill(document, patch := Box(0, 10, 20, 20))
    assert 140 < document.cells.crop(patch).population < 260
    assert document.cells - document.cells.crop(patch) == GLIDER.shift(6, 1) | block
    clear_outside(document, Box(15, 0, 10, 5))
    assert document.cells == block
