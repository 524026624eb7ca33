"""No sequence of keys loses a drawing, or what a file holds, without a question."""

import random
from pathlib import Path

import pytest

import pylife
from pylife import Pattern, Rule
from pylife.app import edits
from pylife.app.document import Document
from pylife.app.widgets.dialogs import Dialog, Question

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


@pytest.mark.parametrize(("keys", "epoch", "cells"), [([], 0, ROW), (["tab"], 74, Pattern())])
async def test_quitting_offers_the_drawing_first_and_the_board_too(playing, keys, epoch, cells):
    async with playing() as user:
        await user.press(*DRAW_ROW, *"g74", "enter", "q", "s")
        await user.sees("Your drawing as last edited: generation 0, 6 cells")
        await user.sees("The present board: generation 74, 0 cells")
        await user.leave(*keys, "enter")
    saved = pylife.read("pattern.rle")
    assert (saved.epoch, saved) == (epoch, cells)


async def test_saving_a_later_generation_leaves_the_drawing_unsaved(playing):
    async with playing() as user:
        await user.press(*DRAW_ROW, "n", "ctrl+s", "enter")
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


async def test_a_stray_click_after_a_run_leaves_the_original_to_be_saved(playing):
    async with playing() as user:
        await user.press(*DRAW_ROW, *"g20", "enter", "enter", "q", "s")
        await user.sees("Your drawing as first run: generation 0, 6 cells")
        await user.leave("tab", "enter")
    assert pylife.read("pattern.rle") == ROW


async def test_only_edits_are_saved_over_a_file_without_a_question(playing):
    pylife.write(diehard := pylife.lookup("diehard"), path := Path("diehard.rle"))
    async with playing(diehard, path=path) as user:
        await user.press(*"g200", "enter", "ctrl+s", "enter")
        await user.sees("Replace it with generation 200, 0")
        await user.press("escape", "u", "up", "up", "enter", "ctrl+s", "enter")
        assert pylife.read(path) - diehard == Pattern([(0, -2)])
        path.write_text("changed by another program")
        await user.press("enter", "ctrl+s", "enter")
        await user.sees("Replace the file?")


def test_a_file_that_holds_more_than_was_read_is_not_saved_over_unasked():
    (path := Path("two.rle")).write_text("x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n")
    document = Document(pylife.read(path), path)
    edits.toggle(document, (5, 5))
    assert not document.only_updates(path, document.cells)


async def test_a_rule_that_lacks_drawn_states_asks_before_dropping_them(playing):
    async with playing(rule="Star Wars") as user:
        await user.press("3", "enter", "e", *"Life", "enter")
        await user.sees("1 cell")
        await user.press("escape")
        assert dict(user.document.cells.items()) == {(0, 0): 3}


MOVES = [
    *(["n"], ["n"], ["b"], ["b"], ["z"], ["space"], ["U"], ["escape"]),
    *([*"g9", "enter"], [*"g-3", "enter"], ["e", *"B36/S23", "enter"]),
    *(["C"], ["R"], ["o"], ["q"], ["ctrl+s", "enter"], ["ctrl+s", "tab", "enter"]),
]


@pytest.mark.parametrize("seed", range(2))
async def test_no_keys_lose_a_drawn_block_without_a_question(playing, seed):
    """Each block lies in a new place and never changes, so it can be looked for afterwards."""
    choose, drawn, questions = random.Random(seed), [], 0

    def in_a_file(block):
        return any(block <= pylife.read(path) for path in Path().glob("*.rle"))

    async with playing("beehive") as user:
        editor = user.board.editor
        for turn in range(24):
            if turn % 4 == 0:
                editor.move_to((100 + 10 * turn, 100))
                editor.hold(pylife.lookup("block"))
                drawn.append(editor.ghost)
                editor.apply()
            keys = choose.choice(MOVES)
            if keys[0] in "CRoq" and all(map(in_a_file, drawn)):
                continue  # there is nothing to lose
            await user.press(*keys)
            assert isinstance(user.app.screen, Question) or keys[0] not in "CRoq"
            if isinstance(user.app.screen, Dialog):
                questions += 1
                await user.press("escape")
            for block in drawn:
                assert in_a_file(block) or any(block <= each for each in user.document.unsaved)
    assert questions


@pytest.mark.parametrize("seed", range(60))
def test_whatever_is_done_each_drawn_block_is_in_the_file_or_counts_as_unsaved(seed):
    choose, document, path = random.Random(seed), Document(Pattern(), threads=1), Path("a.rle")
    drawn, in_file = [], Pattern()
    for turn in range(60):
        act, epoch = choose.randrange(8), document.world.epoch
        if act < 2:
            drawn.append(pylife.lookup("block").shift(10 * turn, 0))
            edits.stamp(document, drawn[-1])
        elif act == 2:
            document.step(choose.randint(1, 5))
        elif act == 3:
            goal = document.rewind(epoch - choose.randint(1, 6), undoable=choose.random() < 0.3)
            if goal is not None and choose.random() < 0.8:  # or else it is cancelled halfway
                document.step(goal - document.world.epoch)
        elif act == 4:
            document.set_world(Rule(choose.choice(["Life", "HighLife"])))
        elif act == 5:
            cells = choose.choice([document.cells, *document.unsaved])
            if not path.exists() or document.only_updates(path, cells):
                document.save(path, in_file := cells)
        elif act == 6 and document.undo():
            assert document.redo()
        kept = [in_file, *document.unsaved]
        assert all(any(block <= cells for cells in kept) for block in drawn)
