"""Running a pattern on a settler, until it is objects that can never meet."""

from collections.abc import Iterator
from dataclasses import replace
from math import lcm

from pylife._core.settle import Limits, Outcome, Settler
from pylife.analysis.identify.replicators import first_replicator
from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import FIRST_HORIZON, SMALL_POPULATION, WIDEST, Subject
from pylife.analysis.objects import count_apgcodes
from pylife.pattern import Pattern, from_tree, tree_of

BECOMES_OBJECTS = "it becomes objects that each recur, and no two of which can ever meet"
MOST_CELLS = 1_000_000
FIRST_CROWD = 4000  # cells gained, after which other methods get their first turn
# A pattern that is known to settle is run on for its objects, within each of these.
MOST_GENERATIONS, MOST_TRIALS, MOST_WORK = 40_000, 400_000, 1_000_000


def fits_a_settler(cells: Pattern) -> bool:
    return cells.population <= MOST_CELLS and max((cells.bbox or (0, 0, 0, 0))[2:]) <= WIDEST


def by_settling(subject: Subject) -> Iterator[Analysis | None]:
    """Each turn ends at the round's horizon, or once the cells are eight times as many."""
    cells, start = subject.cells, tree_of(subject.cells)
    crowd, stop_at_replicators = cells.population * 5 // 4 + FIRST_CROWD, True
    if not fits_a_settler(cells):
        return
    with subject.settler() as settler:
        settler.load(start)
        for horizon in subject.horizons:
            # What HashLife has taken past the last horizon has its long periods found there.
            trials = MOST_TRIALS if max(subject.ages, default=0) > subject.generations else 0
            most, is_short = int(min(crowd, subject.most_cells)), horizon < FIRST_HORIZON
            limits = Limits(horizon, most, stop_at_replicators, trials, last_look=is_short)
            outcome = settler.run(limits)
            if outcome == Outcome.ACTIVE and horizon == FIRST_HORIZON and _is_soup(cells, settler):
                further = min(4 * horizon, subject.generations)
                outcome = settler.run(limits._replace(generations=further))
            if outcome == Outcome.SETTLED:
                found: Analysis | None = _from_settler(subject, settler)
            elif settler.population > subject.most_cells:
                found = subject.unknown()
            elif outcome == Outcome.REPLICATES:  # if only for a while, it is not stopped again
                shapes = dict.fromkeys(shape for shape, _, _ in settler.objects())
                copies = [from_tree(shape.tree(), cells) for shape in shapes if not shape.period]
                found, stop_at_replicators = first_replicator(subject, [cells, *copies]), False
            else:
                found = None
            if found or (outcome == Outcome.CROWDED and crowd == MOST_CELLS):
                break
            yield None
            if outcome != Outcome.ACTIVE:
                crowd = min(8 * crowd, MOST_CELLS) if outcome == Outcome.CROWDED else crowd
                settler.load(start)  # it cannot go on from either outcome
    yield found


def _is_soup(cells: Pattern, settler: Settler) -> bool:
    """Whether it is small, and has kept next to none of its first cells, as a gun would have."""
    if cells.population > SMALL_POPULATION:
        return False
    return 6 * (cells & from_tree(settler.snapshot())).population < cells.population


def _from_settler(subject: Subject, settler: Settler) -> Analysis:
    shapes = [shape for shape, _, _ in settler.objects()]
    lifespan, population = settler.lifespan()
    if not shapes:
        return subject.dead(lifespan)
    period, spelled = lcm(*{shape.period for shape in shapes}), subject.rule.states == 2
    moves = {(dx * period // own, dy * period // own) for _, own, (dx, dy), _ in set(shapes)}
    if not lifespan and len(moves) == 1:
        code = settler.apgcode(shapes[0]) if len(shapes) == 1 and spelled else None
        return subject.recurring(period, moves.pop(), code=code)
    staying = lcm(*{shape.period for shape in shapes if not any(shape.displacement)})
    objects = count_apgcodes(list(map(settler.apgcode, shapes)) if spelled else [])
    machine = staying if staying > 2 else None  # plain ash has no period worth telling
    return subject.settled(lifespan, BECOMES_OBJECTS, population, objects=objects, period=machine)


def with_objects(subject: Subject, found: Analysis) -> Analysis:
    """Adds them to a pattern that was shown to settle in another way, if they are soon known."""
    if not found.final_population or found.objects or subject.rule.states > 2:
        return found
    if not subject.has_objects or not fits_a_settler(ash := subject.at(found.lifespan or 0)):
        return found
    generations = min(MOST_GENERATIONS, int(MOST_WORK / subject.work_per_generation(ash)))
    with subject.settler() as settler:
        settler.load(tree_of(ash))
        limits = Limits(generations, MOST_CELLS, trials=MOST_TRIALS)
        if settler.run(limits) != Outcome.SETTLED:
            return found
        codes = [settler.apgcode(shape) for shape, _, _ in settler.objects()]
    evidence = found.evidence if found.period else BECOMES_OBJECTS
    return replace(found, evidence=evidence, objects=count_apgcodes(codes))
