"""Seeded random rules, grids and cells."""

import base64

from pylife import Bounded, CrossSurface, Infinite, Klein, Pattern, Rule, Sphere, Torus, World

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
RULE_FAMILIES = (
    *("life", "moore", "V", "H", "generations", "map", "offsets", "NM", "NN", "NC"),
    *("shapes", "weights", "wolfram", "marked", "function"),
)
SHAPES = "MNC2+X*#BDHA3G"
GRID_KINDS = ("torus", "bounded", "shifted", "klein", "cross", "sphere", "tube", "strip", "plane")


def picture(text):
    """A pattern drawn with * and . characters."""
    rows = text.split()
    return Pattern((x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c == "*")


def stepped(pattern, generations):
    world = World(pattern)
    world.step(generations)
    return world.cells


def shape(pattern):
    """The pattern, moved to (0, 0)."""
    x, y, _, _ = pattern.bbox or (0, 0, 0, 0)
    return pattern.shift(-x, -y)


def random_rule(rng, family, allow_b0=False):
    def counts(first, last):
        return [count for count in range(first, last + 1) if rng.random() < 0.4]

    def digits(first, last):
        return "".join(map(str, counts(first, last)))

    least = 0 if allow_b0 else 1
    if family == "life":
        return Rule("B3/S23")
    if family in ("moore", "V", "H"):
        most, suffix = {"moore": (8, ""), "V": (4, "V"), "H": (6, "H")}[family]
        return Rule(f"B{digits(least, most)}/S{digits(0, most)}{suffix}")
    if family == "generations":
        return Rule(f"{digits(0, 8)}/{digits(1, 8)}/{rng.choice([3, 4, 5, 6, 18, 256])}")
    if family == "map":
        table = bytearray(rng.randbytes(64))
        table[0] &= 0xFF if allow_b0 else 0x7F
        states = "" if table[0] & 0x80 else rng.choice(["", "/4"])
        return Rule("MAP" + base64.b64encode(table).decode()[:86] + states)
    if family == "offsets":
        reach = rng.choice([1, 2, 7])
        offsets = [(rng.randint(-reach, reach), rng.randint(-reach, reach)) for _ in range(7)]
        birth, survive = counts(least, 7), counts(0, 7)
        return Rule(
            birth=birth, survive=survive, neighborhood=offsets, states=rng.choice([2, 2, 3])
        )
    if family in ("shapes", "weights"):
        return Rule(
            random_hrot(rng, rng.choice(SHAPES + "@") if family == "shapes" else "W", allow_b0)
        )
    if family == "wolfram":
        return Rule(f"W{2 * rng.randrange(128)}")
    if family == "marked":
        base = random_rule(rng, rng.choice(["life", "moore", "V", "H"]))
        return Rule(f"{base}{rng.choice(['History', 'Super'])}")
    if family == "function":
        states, shape = rng.choice([(3, "moore"), (3, "hexagonal"), (5, "vonneumann")])
        outcomes = [rng.choice([0, rng.randrange(states)]) for _ in range(1009)]

        def transition(state, seen):
            return outcomes[hash((state, seen)) % 1009] if allow_b0 or state or any(seen) else 0

        return Rule.from_function(transition, states, shape)
    reach, low = rng.randint(2, 3), rng.randint(2, 5)
    return Rule(f"R{reach},C{rng.choice([0, 5])},M1,S{low}..{low + 6},B{low}..{low + 3},{family}")


def random_hrot(rng, shape, allow_b0=False):
    """A rule string with one of HROT's neighbourhoods, given by its letter."""
    reach, states = rng.randint(1, 4), rng.choice([2, 2, 4])
    area, most = (2 * reach + 1) ** 2, 2 * reach + 1 if shape != "G" else (reach + 1) ** 3
    if shape == "@":
        shape += f"{rng.getrandbits(area - 1) | 255:0{area // 4}x}"
    elif shape == "W":
        digits = rng.choice(["0012379", ["00", "01", "0b", "7f", "85"]])
        shape += "".join(["77"[: len(digits[0])]] * 4 + rng.choices(digits, k=area - 4))
        if rng.random() < 0.4:
            weights = [rng.randrange(3) * allow_b0, 2, *rng.choices(range(16), k=states - 2)]
            shape += "," + "".join(f"{weight:x}" for weight in weights)
        most = 14
    least = 0 if allow_b0 and states == 2 else 1
    survive, birth = (
        ",".join(str(count) for count in range(first, most + 1) if rng.random() < 0.4)
        for first in (0, least)
    )
    return f"R{reach},C{states},S{survive},B{birth},N{shape}"


def random_grid(rng, kind, widths=(1, 2, 3, 7, 47, 48, 49, 63, 64, 65, 127, 128, 129, 257, 600)):
    width, height = rng.choice(widths), rng.choice([1, 2, 3, 5, 8, 33, 50, 97])
    shift = {rng.choice(["shift_x", "shift_y"]): rng.randint(-5, 5)}
    endless = rng.choice([(width, None), (None, height)])
    return {
        "torus": lambda: Torus(width, height),
        "bounded": lambda: Bounded(width, height),
        "shifted": lambda: Torus(width, height, **shift),
        "klein": lambda: Klein(width, height, twist=rng.choice("xy"), shift=rng.random() < 0.5),
        "cross": lambda: CrossSurface(width, height),
        "sphere": lambda: Sphere(rng.choice([width, height])),
        "tube": lambda: Torus(*endless),
        "strip": lambda: Bounded(*endless),
        "plane": Infinite,
    }[kind]()


def random_states(rng, grid, states, side=9):
    """A few small patches, mostly across edges and corners."""
    cells = {}
    for _ in range(3):
        left = rng.choice([-3, rng.randint(-60, 140)])
        top = rng.choice([-3, rng.randint(-60, 140)])
        for _ in range(side * side // 2):
            x, y = left + rng.randrange(side), top + rng.randrange(side)
            cell = x % grid.width if grid.width else x, y % grid.height if grid.height else y
            cells[cell] = 1 if rng.random() < 0.8 else rng.randrange(1, states)
    return cells


def engines_for(rule, grid):
    """Every engine that can take this world."""
    if rule.births_from_nothing and grid.box:
        return ["auto", "dense"]
    hashable = isinstance(grid, Infinite) and rule.kind.method != "counting"
    return ["auto", "tiles"] + ["dense"] * bool(grid.box) + ["hash"] * hashable
