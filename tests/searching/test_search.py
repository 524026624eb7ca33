"""`search` against brute force, and against what is known of Life."""

from functools import cache
from itertools import islice, product

import numpy as np
import pytest
import reference
from block_rules import random_block_rule

import pylife
from pylife import Pattern, Rule

MOVES = [(0, 0), (1, 0), (0, -1), (0, 1), (-1, 1), (1, 1), (2, 0), (0, -2), (-2, 1)]


def at_origin(cells):
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return sorted((x - left, y - top) for x, y in cells)


def species(cells, rule, period):
    """The same for any place, phase and orientation."""
    states, forms = dict.fromkeys(cells, 1), []
    for _ in range(0, period, 1 + rule.flashes):
        forms += [
            at_origin([(xx * x + xy * y, yx * x + yy * y) for x, y in states])
            for xx, xy, yx, yy in rule.symmetries
        ]
        states = reference.step(states, rule, pylife.Infinite(), 1 + rule.flashes)
    return tuple(min(forms))


@cache
def every_recurrence(rule, width, height, longest):
    """The patterns that come back without leaving the box, by least period and displacement."""
    codes = np.arange(1, 1 << width * height)
    start = (codes[:, None] >> np.arange(width * height) & 1).reshape(-1, height, width)
    grids = start = np.pad(start, ((0, 0), (2, 2), (2, 2))).astype(np.uint16)
    table, found = np.array([rule.table >> at & 1 for at in range(512)], np.uint16), {}
    for period in range(1, longest + 1):
        true = grids ^ rule.background(period - 1)
        blocks = sum(np.roll(true, (1 - at // 3, 1 - at % 3), (1, 2)) << at for at in range(9))
        grids = table[blocks] ^ rule.background(period)
        total = grids.sum((1, 2))
        going = (total > 0) & (total == grids[:, 2:-2, 2:-2].sum((1, 2)))
        if rule.background(period) == rule.background(0):
            for at in np.flatnonzero(going & (total == start.sum((1, 2)))):
                first, now = (np.argwhere(each[at])[:, ::-1] - 2 for each in (start, grids))
                if (now - first == now[0] - first[0]).all():
                    key = period, tuple((now[0] - first[0]).tolist())
                    found.setdefault(key, []).append(set(map(tuple, first.tolist())))
                    going[at] = False
        grids, start = grids[going], start[going]
    return found


def check(rule, size, period, move, wanted=lambda cells: True, **options):
    """Returns how many there are."""
    every = list(filter(wanted, every_recurrence(rule, *size, 6).get((period, move), [])))
    finds = list(pylife.search(size, period, move, rule=rule, **options))
    assert all(set(found) in every for found in finds)
    kinds = [species(found, rule, period) for found in finds]
    assert sorted(kinds) == sorted({species(cells, rule, period) for cells in every})
    return len(finds)


@pytest.mark.parametrize("seed", range(10))
def test_random_rules_against_brute_force(seed):
    rule, size, total = random_block_rule(seed), [(4, 4), (5, 3), (3, 5)][seed % 3], 0
    step = 1 + rule.flashes
    tasks = {*every_recurrence(rule, *size, 6), *product(range(step, 5, step), MOVES)}
    for period, move in sorted(tasks):
        total += check(rule, size, period, move)
        check(rule, size, period, move, lambda cells: len(cells) <= 4, max_population=4)
        given = {"alive": [(1, 1)], "dead": [(2, 1), (40, 0)]}
        check(
            rule, size, period, move, lambda cells: (1, 1) in cells and (2, 1) not in cells, **given
        )
    assert total or rule.births_from_nothing


def has_symmetry(cells, groups, meeting):
    """About the centre of its own box, where so many cells meet if that is given."""
    cells = at_origin(cells)
    right, bottom = max(x for x, _ in cells), max(y for _, y in cells)
    doubled = {(2 * x - right, 2 * y - bottom) for x, y in cells}
    return any(
        all({move(x, y) for x, y in doubled} == doubled for move in group)
        and meeting(1 + right % 2, 1 + bottom % 2, at)
        for at, group in enumerate(groups)
    )


ACROSS, DOWN = (lambda x, y: (-x, y)), (lambda x, y: (x, -y))
FALLING, RISING = (lambda x, y: (y, x)), (lambda x, y: (-y, -x))
HALF, QUARTER = (lambda x, y: (-x, -y)), (lambda x, y: (-y, x))
SYMMETRIES = {
    "C2": ([[HALF]], lambda *_: True),
    "C2_2": ([[HALF]], lambda a, b, _: a * b == 2),
    "c4_4": ([[QUARTER]], lambda a, b, _: a * b == 4),
    "D2_+": ([[ACROSS], [DOWN]], lambda *_: True),
    "D2_+1": ([[ACROSS], [DOWN]], lambda a, b, at: (a, b)[at] == 1),
    "D2_x": ([[FALLING], [RISING]], lambda *_: True),
    "D4_+2": ([[ACROSS, DOWN]], lambda a, b, _: a * b == 2),
    "D4_x1": ([[FALLING, RISING]], lambda a, b, _: a * b == 1),
    "D8": ([[ACROSS, FALLING]], lambda *_: True),
}


@pytest.mark.parametrize("name", SYMMETRIES)
def test_symmetries_against_brute_force(name):
    total = 0
    for rule, size in (Rule("B2ce3ai/S01e2ak3"), (4, 4)), (Rule("B35/S0124"), (5, 3)):
        for period, move in every_recurrence(rule, *size, 6):
            groups, meeting = SYMMETRIES[name]
            if any(all(each(*move) == move for each in group) for group in groups):
                wanted = lambda cells: has_symmetry(cells, groups, meeting)  # noqa: B023, E731
                total += check(rule, size, period, move, wanted, symmetry=name)
    assert total


def names(finds):
    return [pylife.analyze(found).name for found in finds]


def test_known_objects_of_life():
    assert names(pylife.search((5, 5), 4, (1, 1))) == ["glider"]
    assert names(pylife.search((5, 7), 4, (0, -2))) == [pylife.lookup("lwss").name]
    assert next(pylife.search((16, 6), 3, (0, 1))).population in range(25, 40)
    assert not list(pylife.search((9, 8), 3, (0, 1)))
    assert names(islice(pylife.search((300, 300)), 1)) == ["block"]
    strict = [
        each for each in pylife.search((7, 7), max_population=9) if len(pylife.objects(each)) == 1
    ]
    assert [sum(len(each) == n for each in strict) for n in range(4, 10)] == [2, 1, 5, 4, 9, 10]


def test_completing_a_still_life():
    hook = Pattern([(4, 4), (5, 4), (4, 5), (6, 5)])
    found = next(pylife.search((40, 40), alive=hook, dead=[(5, 6)]))
    assert hook <= found == pylife.evolve(found) and (5, 6) not in found
    for found in pylife.search((5, 5), alive=[(0, 2)], symmetry="C2"):
        assert (4, 2) in found


@pytest.mark.parametrize("task", [((6, 6), 1), ((5, 6), 2), ((7, 8), 4, (1, 1))])
def test_threads_do_not_change_the_order(task):
    alone = list(pylife.search(*task, threads=1))
    assert alone and alone == list(pylife.search(*task, threads=3))


def test_time_and_progress_end_a_search():
    with pytest.raises(pylife.LimitError, match="out of time"):
        list(pylife.search((30, 30), 19, seconds=0.05))
    reports = []

    def progress(done, total):
        reports.append(done / total)
        if len(reports) == 15:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(pylife.search((30, 30), 19, progress=progress))
    assert reports == sorted(reports) and 0 < reports[-1] < 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": (10**9, 10**9)}, "too large"),
        ({"period": 10**30}, "too large"),
        ({"size": 5}, "the size is"),
        ({"size": (0, 3)}, "at least 1"),
        ({"rule": "B2/S/G3"}, "two states"),
        ({"rule": "B01/S2", "period": 3}, "even"),
        ({"symmetry": "D3"}, "is one of"),
        ({"symmetry": "C4", "rule": "B2/S34H"}, "does not keep"),
        ({"symmetry": "C2", "displacement": (1, 0)}, "can move"),
        ({"symmetry": "C2_4", "alive": [(1, 1)]}, "centre of the box"),
        ({"alive": [(5, 0)]}, "outside"),
        ({"alive": [(1, 1)], "dead": [(1, 1)]}, "also given as dead"),
        ({"seconds": float("nan")}, "seconds"),
    ],
)
def test_refusals_come_at_the_call(options, message):
    with pytest.raises(pylife.LifeError, match=message):
        pylife.search(**{"size": (5, 5)} | options)
