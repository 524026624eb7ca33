"""The oracle for the settling engine: what a pattern becomes, found as plainly as possible.

It looks at one late generation, so it is right only for patterns that have settled by then.
"""

from collections import Counter
from functools import cache
from itertools import combinations, groupby

import reference

from pylife import Infinite, Pattern, Rule, World

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def moved(cells, dx, dy):
    return frozenset((x + dx, y + dy) for x, y in cells)


def corner(cells):
    return min(x for x, _ in cells), min(y for _, y in cells)


def at_origin(cells):
    return moved(cells, *(-at for at in corner(cells)))


def step(cells, rule):
    return frozenset(reference.step(dict.fromkeys(cells, 1), rule, Infinite()))


def connected(items, neighbours):
    items = set(items)
    while items:
        found = [items.pop()]
        for item in found:
            found += (near := items.intersection(neighbours(item)))
            items -= near
        yield found


@cache
def cycle(cells, rule):
    """The phases of cells that recur, and how far they move."""
    phases = [cells]
    while at_origin(following := step(phases[-1], rule)) != at_origin(cells):
        assert len(phases) < 200, "it has not settled"
        phases.append(following)
    return phases, tuple(
        new - old for new, old in zip(corner(following), corner(cells), strict=True)
    )


def cells_at(cells, rule, generation):
    left, top = corner(cells)
    phases, (dx, dy) = cycle(at_origin(cells), rule)
    cycles, phase = divmod(generation, len(phases))
    return moved(phases[phase], left + cycles * dx, top + cycles * dy)


@cache
def split(cells, rule):
    """The most parts, of whole islands, that each do alone what they did together."""
    phases, (dx, dy) = cycle(cells, rule)
    period = len(phases)

    def touching(item):
        t, x, y = item
        for cycles, phase in (divmod(t + way, period) for way in (-1, 0, 1)):
            for u, v in ((0, 0), *(rule if rule.hexagonal else Rule("Life")).neighborhood):
                yield phase, x + u - cycles * dx, y + v - cycles * dy

    def phase_of(group, phase):
        return frozenset((x, y) for island in group for t, x, y in island if t == phase)

    def stands_alone(group):
        own = [phase_of(group, phase) for phase in range(period)]
        return [step(phase, rule) for phase in own] == [*own[1:], moved(own[0], dx, dy)]

    def partitions(islands):
        if not islands:
            yield []
        for size in range(len(islands)):
            for company in combinations(islands[1:], size):
                if stands_alone(group := (islands[0], *company)):
                    for rest in partitions([one for one in islands if one not in group]):
                        yield [phase_of(group, 0), *rest]

    everything = [(t, *cell) for t, phase in enumerate(phases) for cell in phase]
    islands = list(connected(everything, touching))
    if all(stands_alone([island]) for island in islands):
        return [phase_of([island], 0) for island in islands]
    return max(partitions(islands), key=len)


def spell(cells):
    strips = []
    for top in range(0, max(y for _, y in cells) + 1, 5):
        columns = range(max(x for x, _ in cells) + 1)
        digits = [DIGITS[sum(1 << y for y in range(5) if (x, top + y) in cells)] for x in columns]
        runs = ((digit, len(list(run))) for digit, run in groupby("".join(digits).rstrip("0")))
        gaps = ["", "0", "w", "x", *("y" + digit for digit in DIGITS)]
        strips.append("".join(gaps[n] if digit == "0" else digit * n for digit, n in runs))
    return "z".join(strips)


@cache
def apgcode(cells, rule):
    phases, displacement = cycle(cells, rule)
    images = [
        at_origin([(a * x + b * y, c * x + d * y) for x, y in phase])
        for phase in phases
        for a, b, c, d in rule.symmetries
    ]
    period = len(phases)
    kind = f"q{period}" if any(displacement) else f"p{period}" if period > 1 else f"s{len(cells)}"
    return f"x{kind}_{min(map(spell, images), key=lambda text: (len(text), text))}"


def settle(pattern, rule, late=30_000):
    """The lifespan, the population then, and the counts of apgcodes."""
    world = World(Pattern(pattern), rule)
    world.step(late)
    ash = set(world.cells)
    visited = {cell for generation in world.generations(16) for cell in generation.cells}
    around = [(u, v) for u in range(-2, 3) for v in range(-2, 3)]
    places = connected(visited, lambda cell: moved(around, *cell))
    groups = [frozenset(ash.intersection(place)) for place in places]
    things = [moved(part, *corner(g)) for g in groups for part in split(at_origin(g), rule)]
    cycles = [cycle(at_origin(thing), rule)[0] for thing in things]

    world = World(Pattern(pattern), rule)
    for generation in range(late):
        population = sum(len(phases[(generation - late) % len(phases)]) for phases in cycles)
        if world.population == population and set(world.cells) == {
            cell for thing in things for cell in cells_at(thing, rule, generation - late)
        }:
            return generation, population, Counter(apgcode(at_origin(one), rule) for one in things)
        world.step()
    raise AssertionError("it has not settled")
