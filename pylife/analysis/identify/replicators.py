"""Recognising a pattern that turns into copies of itself."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from pylife._core.settle import Limits, Outcome
from pylife.analysis.find import Target
from pylife.analysis.identify.growth import TIME_TO_MOVE
from pylife.analysis.identify.result import Analysis
from pylife.analysis.identify.subject import FIRST_HORIZON, SMALL_POPULATION, Allowance, Subject
from pylife.analysis.inputs import is_on_plane
from pylife.pattern import Pattern, from_tree, tree_of

LONGEST_PERIOD = 512
LARGEST = 10_000  # cells
# Cells in a generation that is watched, unless that is too few for the copies. B1 makes many.
MOST_CELLS, MOST_CELLS_UNDER_B1, MOST_COPIES = 1000, 100_000, 128
# Regular replicators count in base 2 or 3, and are a few copies again at each power.
LATER_PERIODS = (4, 8, 16, 32, 64), (3, 9, 27, 81)
LARGEST_LATER = 2_000_000  # cells
LEAST_SHARE = 0.5  # of the cells; chaos too has copies of a small pattern, but few
MOST_TRIES = 3  # periods, since a first copy may be chance
SAMPLE_AGES = 150, 161, 172, 183  # at which a pattern's commonest parts are taken
MOST_PARTS_SEEN, MOST_PARTS = 64, 2
MOST_WORK = 5_000_000
WORK_FOR_A_SEARCH, WORK_FOR_A_FORM, CELLS_PER_WORK = 100, 500, 30
TUBE_FACTOR = 16  # a search across its edges takes so many times the work


def _forms(cells: Pattern, allowance: Allowance) -> list[Target]:
    allowance.spend(8 * (WORK_FOR_A_FORM + cells.population / 4))
    return [Target(form, isolated=True) for form in cells.orientations()]


def _copies(whole: Pattern, forms: list[Target], allowance: Allowance) -> int:
    factor = 1 if is_on_plane(whole) else TUBE_FACTOR
    allowance.spend(factor * len(forms) * (WORK_FOR_A_SEARCH + whole.population / CELLS_PER_WORK))
    return sum(form.shifts_in(whole).population for form in forms)


def _keeps_copying(
    subject: Subject, phases: list[Pattern], ages: list[int], allowance: Allowance
) -> bool:
    """Whether at each age it has spread further, and is largely copies of its phases."""
    start, span = phases[0], 0
    world, forms = subject.world(start), dict[int, list[Target]]()
    for age in ages:
        world.step(start.epoch + age - world.epoch, subject.checkpoint)
        cells, copied = world.cells, 0
        if not (box := cells.bbox) or max(box[2:]) <= span or cells.population > LARGEST_LATER:
            return False
        for at, phase in enumerate(phases):
            subject.checkpoint()
            forms[at] = forms.get(at) or _forms(phase, allowance)
            copied += _copies(cells, forms[at], allowance) * phase.population
            if copied >= max(LEAST_SHARE * cells.population, 2 * start.population):
                break
        else:
            return False
        span = max(box[2:])
    return True


def _replicates(subject: Subject, cells: Pattern, allowance: Allowance) -> Analysis | None:
    """A replicator, if these cells are one. They are the pattern, or something that it makes."""
    if not 0 < cells.population <= LARGEST:
        return None
    world, forms, phases = subject.world(cells), _forms(cells, allowance), [cells]
    most = MOST_CELLS_UNDER_B1 if subject.has_b1 else MOST_CELLS
    tidy = cells.population > SMALL_POPULATION  # then it must make copies and nothing else
    made = tries = 0
    for period in range(1, LONGEST_PERIOD + 1):
        world.step(1, subject.checkpoint)
        if not 0 < world.population <= max(most, MOST_COPIES * cells.population):
            break
        if tidy and world.population % cells.population:
            continue
        now = world.cells
        copies = _copies(now, forms, allowance)
        made += copies  # they need not be made at once
        if copies and made >= 2:
            for counts in LATER_PERIODS:
                if _keeps_copying(subject, phases, [count * period for count in counts], allowance):
                    maker = "it" if cells is subject.cells else "it makes a pattern that"
                    evidence = (
                        f"{maker} has made copies of itself after {period} generations, and is "
                        f"largely such copies as it spreads, up to age {counts[-1] * period:,}"
                    )
                    return subject.result("replicator", evidence, period=period)
            if (tries := tries + 1) == MOST_TRIES:
                break
        if not tidy:
            phases.append(now)
    return None


def _common_parts(subject: Subject) -> list[Pattern]:
    """The groups of cells that a small pattern makes most of, and that do not settle alone."""
    world, counts = subject.world(), Counter[Pattern]()
    with subject.settler() as settler:
        for age in SAMPLE_AGES if subject.cells.population <= SMALL_POPULATION else ():
            world.step(age - world.epoch, subject.checkpoint)
            if world.population > LARGEST:
                break
            settler.load(tree_of(world.cells))
            for shape, count in Counter(shape for shape, _, _ in settler.groups()).items():
                if count > 1:
                    part = from_tree(shape.tree(), subject.cells).canonical()
                    counts[part] += count * shape.population

        def lasts(part: Pattern) -> bool:
            settler.load(tree_of(part))
            return settler.run(Limits(LONGEST_PERIOD, MOST_CELLS)) != Outcome.SETTLED

        return list(islice(filter(lasts, dict(counts.most_common(MOST_PARTS_SEEN))), MOST_PARTS))


def first_replicator(subject: Subject, candidates: list[Pattern]) -> Analysis | None:
    """A replicator, if a candidate is one. The pattern itself stands for its common parts too."""
    with (allowance := Allowance(MOST_WORK)):
        while candidates:
            if found := _replicates(subject, cells := candidates.pop(0), allowance):
                return found
            if cells is subject.cells and subject.has_objects:
                candidates += _common_parts(subject)
    return None


def under_b1(subject: Subject) -> Iterator[Analysis | None]:
    """Nothing settles under B1, and a parity rule copies anything."""
    if subject.has_b1:
        yield first_replicator(subject, [subject.cells])


def by_copying(subject: Subject) -> Iterator[Analysis | None]:
    """Tries the pattern itself, unless most of what it makes stays put, as copies would not."""
    tried = subject.has_objects and subject.has_b1
    if tried or subject.cells.population > LARGEST or not subject.can_grow:
        return
    still = now = subject.at(max((age for age in subject.ages if age <= FIRST_HORIZON), default=0))
    for generations in 2, TIME_TO_MOVE:
        still &= subject.after(now, generations)
    if not now.epoch or still.population <= max(now.population / 2, SMALL_POPULATION):
        yield first_replicator(subject, [subject.cells])
