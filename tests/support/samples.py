"""Seeded random rules, grids and cells."""

import base64

from pylife import Bounded, CrossSurface, Infinite, Klein, Pattern, Rule, Sphere, Torus

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
RULE_FAMILIES = ("life", "moore", "V", "H", "generations", "map", "offsets", "NM", "NN", "NC")
GRID_KINDS = ("torus", "bounded", "shifted", "klein", "cross", "sphere", "tube", "strip", "plane")


def picture(text):
    """A pattern drawn with * and . characters."""
    rows = text.split()
    return Pattern((x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c == "*")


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
    reach, low = rng.randint(2, 3), rng.randint(2, 5)
    return Rule(f"R{reach},C{rng.choice([0, 5])},M1,S{low}..{low + 6},B{low}..{low + 3},{family}")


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
    if rule.births_from_nothing:
        return ["auto", "dense"]
    hashable = isinstance(grid, Infinite) and rule.range == 1
    return ["auto", "tiles"] + ["dense"] * bool(grid.box) + ["hash"] * hashable
