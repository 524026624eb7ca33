"""The oracle: Life on a dict of cells, as plainly as it can be written."""

from pylife import Bounded, CrossSurface, Klein, Sphere


def cross_edge(grid, axis, across, along):
    """Crosses the edge that bounds `axis` once: the new coordinates across it and along it."""
    side, other = (grid.width, grid.height) if axis == "x" else (grid.height, grid.width)
    along_axis, way = "y" if axis == "x" else "x", 1 if across >= side else -1
    if isinstance(grid, Sphere):
        return along, (-1 - across if way < 0 else 2 * side - 1 - across)
    if isinstance(grid, CrossSurface):
        along = other - 1 - along
    elif isinstance(grid, Klein):
        along = other - 1 - along - grid.shift if grid.twist == along_axis else along
    else:
        along += way * getattr(grid, f"shift_{along_axis}")
    return across - way * side, along


def locate(grid, x, y):
    """The cell that (x, y) stands for; None beyond a dead edge."""
    while not grid.contains(x, y):
        if isinstance(grid, Bounded):
            return None
        if grid.width and not 0 <= x < grid.width:
            x, y = cross_edge(grid, "x", x, y)
        else:
            y, x = cross_edge(grid, "y", y, x)
    return x, y


def step(states, rule, grid, generations=1, epoch=0):
    """`states` maps each cell that is not dead to its state.

    On an endless grid they are the cells that differ from the background, which B0 brings alive.
    """
    background = 0
    if not grid.box and rule.births_from_nothing:
        background = rule.next_state(1, [1] * len(rule.neighborhood)) or epoch % 2
    for _ in range(generations):
        if grid.box and rule.births_from_nothing:
            candidates = {(x, y) for x in range(grid.width) for y in range(grid.height)}
        else:
            reach = range(-rule.range, rule.range + 1)
            near = {(x + dx, y + dy) for x, y in states for dx in reach for dy in reach}
            candidates = {locate(grid, *cell) for cell in near} - {None}
        following = {}
        for x, y in candidates:
            around = [locate(grid, x + dx, y + dy) for dx, dy in rule.neighborhood]
            seen = [states.get(cell, 0) ^ background for cell in around]
            following[x, y] = rule.next_state(states.get((x, y), 0) ^ background, seen)
        if not grid.box:
            background = rule.next_state(background, [background] * len(rule.neighborhood))
        states = {cell: new ^ background for cell, new in following.items() if new != background}
    return states
