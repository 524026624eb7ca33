"""No sequence of keys loses a drawing, or what a file holds, without a question."""

import itertools
import random
from pathlib import Path

import pytest

import pylife
from pylife import Pattern, Rule
from pylife.lab import drawings, saving
from pylife.lab.document import Document
from pylife.lab.drawings import recovered_files
from pylife.lab.editor import clear, stamp, toggle
from pylife.lab.terminal.dialogs import Dialog

ROW = Pattern([(x, 0) for x in range(6)])  # dies in 12 generations
DRAW_ROW = ["enter", "right"] * 6


async def test_a_dialog_holds_a_run_and_a_jump_and_lets_them_go_on(playing):
    chaos = pylife.soup(64, 64, seed=1).replace(rule="B34/S34", topology=pylife.Torus(64, 64))
    async with playing(chaos) as user:
        for keys in [*"]]] "], [*"g1e15", "enter"]:
            await user.press(*keys, "ctrl+s")
            epoch = user.document.world.epoch
            await user.sees(f"The present board: generation {epoch:,}")
            await user.press("down", "up")
            assert user.document.world.epoch == epoch
            await user.press("escape")
            await user.until(lambda epoch=epoch: user.board.frame.epoch > epoch)


@pytest.mark.parametrize("reset", [["z"], []])
async def test_after_a_stray_click_in_the_debris_save_offers_the_drawing_first(playing, reset):
    async with playing() as user:
        await user.press(*DRAW_ROW, *"g5", "enter", "enter", *reset, "q")
        await user.sees("Save your drawing (generation 0, 6 cells)")
        await user.press("s", "enter")
        await user.sees("Save your drawing (generation 5,")
        await user.leave("s", "enter")
    assert (pylife.read("pattern.rle"), pylife.read("pattern-2.rle").epoch) == (ROW, 5)


async def test_on_a_dead_board_save_offers_the_drawing_and_asks_about_no_cells(playing):
    async with playing() as user:
        await user.press(*DRAW_ROW, *"g74", "enter", "ctrl+s", "tab", "enter")
        await user.sees("Save an empty board?")
        await user.press("escape")
        assert not Path("pattern.rle").exists()
        await user.press("ctrl+s", "enter")
        await user.leave("q")
    assert pylife.read("pattern.rle") == ROW


async def test_saving_a_later_generation_leaves_the_drawing_unsaved(playing):
    async with playing() as user:
        await user.press(*DRAW_ROW, "n", "ctrl+s", "tab", "enter")
        await user.sees("Saved pattern.rle: generation 1, 12 cells")
        await user.press("q")
        await user.sees("Save your drawing (generation 0, 6 cells)")


async def test_every_drawing_that_going_back_left_behind_is_asked_about(playing):
    async with playing("block") as user:
        await user.press("n", *["left"] * 5, "enter", "b", "up", "enter", "q", "s")
        await user.press(*"second", "enter")
        await user.sees("Save your drawing (generation 1, 5 cells)")
        await user.leave("s", *"first", "enter")
    block = pylife.lookup("block")
    assert pylife.read("first.rle") - block == Pattern([(-5, 0)])
    assert pylife.read("second.rle") - block == Pattern([(-5, -1)])


def run_drawings(count):
    document = Document(Pattern(), threads=1)
    for at in range(count):
        stamp(document, pylife.lookup("block").shift(10 * at, 0))
        document.step(1)
    return document


def test_a_drawing_is_unsaved_again_once_its_file_is_replaced_or_gone():
    document, path = run_drawings(2), Path("a.rle")
    second, first = document.unsaved
    document.save(path, first)
    assert document.unsaved == [second]
    document.save(Path.cwd() / path, second)
    assert document.unsaved == [first]
    path.unlink()
    assert document.unsaved == [second, first]


def test_undoing_a_clear_brings_back_the_drawings():
    drawn = (document := run_drawings(3)).unsaved
    clear(document)
    assert not document.unsaved and document.undo() and document.unsaved == drawn


def test_drawings_that_do_not_fit_in_memory_go_to_recovered_files(monkeypatch):
    monkeypatch.setattr(drawings, "MOST_BYTES", 0)
    assert [each.population for each in run_drawings(5).unsaved] == [20, 4]
    assert sorted(pylife.read(path).population for path in recovered_files()) == [8, 12, 16]


def test_a_drawing_is_saved_with_the_rule_that_was_last_tried_on_it():
    document = run_drawings(1)
    document.set_world(Rule("HighLife"))
    document.rewind(0)
    (cells,), _ = saving.offer(document)
    assert cells.rule == Rule("HighLife")


async def test_only_edits_are_saved_over_a_file_without_a_question(playing):
    pylife.write(diehard := pylife.lookup("diehard"), path := Path("diehard.rle"))
    async with playing(diehard, path=path) as user:
        await user.press(*"g200", "enter", "ctrl+s", "tab", "enter")
        await user.sees("Replace it with generation 200, 0")
        await user.press("escape", "u", "up", "up", "enter", "ctrl+s", "enter")
        assert pylife.read(path) - diehard == Pattern([(0, -2)])
        path.write_text("changed by another program")
        await user.press("enter", "ctrl+s", "enter")
        await user.sees("Replace the file?")


def test_a_file_that_holds_more_than_was_read_is_not_saved_over_unasked():
    (path := Path("two.rle")).write_text("x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n")
    document = Document(pylife.read(path), path)
    toggle(document, (5, 5))
    assert not document.only_updates(path, document.cells)


async def test_a_rule_that_lacks_drawn_states_asks_before_dropping_them(playing):
    async with playing(rule="Star Wars") as user:
        await user.press("3", "enter", "e", *"Life", "enter")
        await user.sees("1 cell")
        await user.press("escape")
        assert dict(user.document.cells.items()) == {(0, 0): 3}


MOVES = [
    *(["n"], ["n"], [*"g9", "enter"], ["b"], ["z"], ["u", "U"], ["e", *"B36/S23", "enter"]),
    *(["ctrl+s", "enter"], ["ctrl+s", "tab", "enter"], ["q"], ["C"], ["R"], ["o"]),
]


def facts(cells):
    return cells.epoch, frozenset(cells)


def in_files():
    return {facts(pylife.read(path)) for path in Path().glob("*.rle")}


@pytest.mark.parametrize("seed", range(4))
async def test_a_user_who_always_answers_save_ends_with_every_drawing_in_a_file(playing, seed):
    """The test keeps its own list of drawings, and knows the app only by its dialogs."""
    choose, drawn, being_drawn = random.Random(seed), set(), None
    async with playing() as user:
        editor = user.board.editor
        for turn in range(14):
            if turn % 2 == 0:
                editor.move_to((10 * turn, 100))
                editor.hold(choose.choice([pylife.lookup("block"), ROW, Pattern([(0, 0)])]))
                editor.apply()
                await user.settle()
                being_drawn = facts(user.document.cells)
            keys = choose.choice(MOVES)
            if keys[0] in "CRoq" and not {*drawn, being_drawn} - {None} - in_files():
                continue  # there is nothing to ask about
            await user.press(*keys)
            assert "Unsaved drawing" in user.text or keys[0] not in "CRoq"
            if "Replace the file?" in user.text and choose.random() < 0.5:
                await user.press("r")
            elif isinstance(user.app.screen, Dialog):
                await user.press("escape")
            if being_drawn and being_drawn[0] != user.document.world.epoch:
                drawn, being_drawn = drawn | {being_drawn}, None
        user.send("q")
        for number in itertools.count():
            await user.until(lambda: user.app.return_value or "Unsaved drawing" in user.text)
            if user.app.return_value:
                break
            assert number <= len(drawn)
            await user.press("s")
            user.send(*f"last{number}", "enter")
            await user.until(Path(f"last{number}.rle").exists)
    assert drawn and {*drawn, being_drawn} - {None} <= in_files()


@pytest.mark.parametrize("seed", range(60))
def test_whatever_is_done_each_drawing_is_in_a_file_or_is_asked_about(seed):
    choose, document = random.Random(seed), Document(Pattern(), threads=1)
    drawn, being_drawn = set(), None
    for turn in range(60):
        act, epoch = choose.randrange(7), document.world.epoch
        if act < 2:
            stamp(document, choose.choice([pylife.lookup("block"), ROW]).shift(20 * turn, 0))
            being_drawn = facts(document.cells)
        elif act == 2:
            document.step(choose.randint(1, 15))
        elif act == 3:
            goal = document.rewind(epoch - choose.randint(1, 20), undoable=choose.random() < 0.3)
            if goal is not None and choose.random() < 0.8:  # or else it is cancelled halfway
                document.step(goal - document.world.epoch)
        elif act == 4:
            document.set_world(Rule(choose.choice(["Life", "HighLife"])))
        elif act == 5:
            versions, form = saving.offer(document)
            path = Path(form.fields[0][1])
            cells = choose.choice(versions)
            assert cells or saving.before_saving(document, path, cells)
            saving.save(document, choose.choice([path, Path("a.rle")]), cells)
        else:
            for _ in range(sum(document.undo() for _ in range(choose.randint(1, 4)))):
                assert document.redo()
        if being_drawn and being_drawn[0] != document.world.epoch:
            drawn, being_drawn = drawn | {being_drawn}, None
        if turn % 6 == 5:
            at_risk = {*drawn, being_drawn} - {None} - in_files()
            assert at_risk <= set(map(facts, document.unsaved))
            assert saving.before_discarding(document, "quitting") or not at_risk
