"""Every kind of rule, through every part of the app."""

import pytest

import pylife
from pylife import Pattern, Rule, Torus
from pylife.drawing.palette import hex_color
from pylife.lab.terminal.dialogs import Dialog

KINDS = "WireWorld", "LifeSuper", "B013/S2", "W30", "B2/S34H", "R1,C2,S3-5,B4,NW121202121"


@pytest.mark.parametrize("rule", KINDS)
async def test_each_part_works_or_refuses_in_a_line(playing, rule):
    errors = []
    async with playing(pylife.soup(6, 6, seed=2), rule=rule) as user:
        tell = user.app.main_screen.tell
        user.app.main_screen.tell = lambda news: errors.append(news) or tell(news)
        await user.press("n", "n", "b", "t", "a", "-", "-", "-", "-", "D", "enter", "enter", "f")
        await user.press("ctrl+a", "c", "r", "%", "N", "ctrl+s", "enter")
        saved = pylife.read("pattern.rle")
        assert (saved, saved.rule, saved.epoch) == (user.document.cells, Rule(rule), 1)
        await user.press("tab", "1", "escape", "w", *"90x90", "enter", "z")
        assert user.document.world.topology == Torus(90, 90) and user.document.world.epoch == 0
        assert not isinstance(user.app.screen, Dialog)
    for error in (news for news in errors if isinstance(news, Exception)):
        assert isinstance(error, pylife.RuleError) and "\n" not in str(error)


async def test_any_state_is_drawn_in_the_rules_own_colour(playing):
    async with playing(rule="WireWorld") as user:
        rule = user.document.world.rule
        await user.press("D", *rule.state_names[3], "enter")
        await user.drag((0, 0), (3, 0))
        await user.press("1", "enter", "left", "2", "enter", "down")
        assert user.document.cells == Pattern({(0, 0): 3, (1, 0): 3, (2, 0): 2, (3, 0): 1})
        assert user.colours() == set(map(hex_color, rule.colors[1:]))
        await user.press("3")
        await user.drag((3, 0), (2, 0))
        await user.drag((0, 0), (1, 0))
        assert user.document.cells == Pattern({(2, 0): 3, (3, 0): 3})
        await user.press("7")
        assert "states 0 to 3" in user.errors
        await user.press("1", "enter", "t")
        await user.sees("→2")


async def test_history_keeps_its_marks_under_a_switch_and_drops_them_for_the_base_rule(playing):
    cells = Pattern({(0, 0): 1, (1, 0): 2, (2, 0): 3, (3, 0): 4})
    async with playing(cells, rule="LifeHistory") as user:
        await user.press("tab", "6")
        assert (user.document.cells, user.document.world.rule) == (cells, Rule("B36/S23History"))
        await user.press("e", *"Life", "enter")
        assert user.document.cells == Pattern([(0, 0), (2, 0)])
