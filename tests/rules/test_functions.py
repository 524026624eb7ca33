"""Rules written as Python functions, and the bundled ones."""

import random
from collections import Counter

import pytest

import pylife
from pylife import ArgumentError, Pattern, Rule, RuleError, World
from pylife.rules.rule import find_rule


@pytest.mark.parametrize(("shape", "size"), [("moore", 8), ("vonneumann", 4), ("hexagonal", 6)])
@pytest.mark.parametrize("counts", [False, True])
def test_the_function_is_asked_about_each_case(shape, size, counts):
    rng, outcomes = random.Random(shape), {}

    def transition(state, neighbors):
        return outcomes.setdefault((state, neighbors), rng.randrange(3))

    rule = Rule.from_function(transition, 3, shape, counts)
    assert len(outcomes) == (3 * (size + 1) * (size + 2) // 2 if counts else 3 ** (size + 1))
    for _ in range(200):
        state, *seen = rng.choices(range(3), k=size + 1)
        given = tuple(map(seen.count, range(3)) if counts else seen)
        assert rule.next_state(state, seen) == outcomes[state, given]
    again = find_rule(str(rule), embedded=rule.rule_file)
    assert (again, again.hexagonal, rule.name) == (rule, shape == "hexagonal", None)


def test_neighbors_come_in_reading_order():
    for at, (dx, dy) in enumerate(Rule("Life").neighborhood):
        world = World(Pattern({(0, 0): 2}), Rule.from_function(lambda _, seen, at=at: seen[at], 3))
        world.step(1000)
        assert dict(world.cells.items()) == {(-1000 * dx, -1000 * dy): 2}


def test_two_states_make_an_ordinary_rule():
    rule = Rule.from_function(lambda on, seen: sum(seen) == 3 or (on and sum(seen) == 2), 2)
    assert (rule, str(rule), rule.rule_file) == (Rule("Life"), "B3/S23", None)


def test_a_name_and_colors_survive_saving():
    looks = {"colors": [(0, 0, 0), (1, 2, 3), (4, 5, 6)], "state_names": ["a", "b\n@TREE", "c"]}
    rule = Rule.from_function(
        lambda state, _: -state % 3, 3, "vonneumann", name="../My rule", **looks
    )
    again = pylife.parse(pylife.to_text(Pattern([(0, 0)], rule=rule))).rule
    assert (again, str(again), again.colors) == (rule, "My-rule", rule.colors)
    assert again.state_names == ("a", "b @TREE", "c")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((lambda *_: 0, 7), RuleError, "40,353,607 cases.*20,000,000.*counts=True needs 21,021"),
        ((lambda *_: 0, 99, "moore", True), RuleError, r"\.rule file"),
        ((lambda *_: 0, 1), RuleError, "from 2 to 256"),
        ((lambda *_: 0, 3, "square"), ArgumentError, "moore, vonneumann, hexagonal"),
        ((lambda state, _: state + 1, 3), RuleError, r"gave 3 for \(2, \(0, 0,"),
        ((lambda *_: None, 3), RuleError, "gave None"),
        ((lambda *_: 1.0, 3), RuleError, "gave 1.0"),
        (("B3/S23", 3), ArgumentError, "callable"),
    ],
)
def test_bad_functions_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        Rule.from_function(*arguments)


@pytest.mark.parametrize(
    ("chance", "generator", "states", "counts"),
    [(0.5, "own", 2, False), (0.002, "own", 3, True), (0.01, "own", 4, False), (2e-5, "", 3, True)],
)
def test_a_function_that_uses_chance_is_refused(chance, generator, states, counts):
    (rng := random.Random() if generator else random).seed(1)
    with pytest.raises(RuleError, match=r'gave both \d and \d for .*"Noise"'):
        Rule.from_function(lambda *_: int(rng.random() < chance), states, counts=counts)


def test_an_electron_runs_round_a_wireworld_loop():
    world = World(start := pylife.parse("x = 5, y = 3, rule = wireworld\n.BAC$C3.C$.3C!"))
    assert [world.step() or world.cells == start for _ in range(8)] == [False] * 7 + [True]
    assert world.rule.state_names[1] == "electron head"


def test_langtons_ant_walks_as_a_plain_one_does():
    black, (x, y), (dx, dy) = Counter(), (0, 0), (0, -1)
    for _ in range(11_000):
        dx, dy = (dy, -dx) if black[x, y] else (-dy, dx)
        black[x, y] ^= 1
        x, y = x + dx, y + dy
    world = World(Pattern({(0, 0): 2}), "Langton's ant")
    world.step(11_000)
    assert set(world.cells) == {*+black, (x, y)}
    assert world[x, y] == 2 + 4 * black[x, y] + [(0, -1), (1, 0), (0, 1), (-1, 0)].index((dx, dy))
