"""Counts, sizes, boxes and grids, as people type them in the command and the app."""

import re
from collections.abc import Callable

from pylife.geometry import Box
from pylife.topology import Bounded, CrossSurface, Klein, Sphere, Topology, Torus

MOST_COUNT_BITS = 4000
GRIDS_BY_NAME: dict[str, Callable[..., Topology]] = {
    "torus": Torus,
    "bounded": Bounded,
    "klein": Klein,
    "cross-surface": CrossSurface,
    "cross": CrossSurface,
    "sphere": Sphere,
}


def parse_count(text: str) -> int:
    """1000000, 1,000,000, 1e6 or 2^20, exactly."""
    spelled, too_large = (
        str(text).strip().lower(),
        f"{text[:40]} is past the limit of 2^{MOST_COUNT_BITS}",
    )
    if len(spelled) > MOST_COUNT_BITS:
        raise ValueError(too_large)
    if re.fullmatch(r"[0-9]+|[0-9]{1,3}([,_][0-9]{3})+", spelled):
        number = int(spelled.replace(",", ""))
    elif power := re.fullmatch(r"([0-9]+)(?:\^|\*\*)([0-9]+)", spelled):
        base, exponent = map(int, power.groups())
        if (base.bit_length() - 1) * exponent > MOST_COUNT_BITS:
            raise ValueError(too_large)
        number = base**exponent
    elif scientific := re.fullmatch(r"([0-9]+)\.?([0-9]*)e\+?([0-9]+)", spelled):
        whole, fraction, tens = scientific.groups()
        if int(tens) > MOST_COUNT_BITS:
            raise ValueError(too_large)
        number, remainder = divmod(int(whole + fraction) * 10 ** int(tens), 10 ** len(fraction))
        if remainder:
            raise ValueError(f"{text} is not a whole number")
    else:
        raise ValueError(f"{text!r} is not a count such as 1000, 1,000,000, 1e6 or 2^20")
    if number > 1 << MOST_COUNT_BITS:
        raise ValueError(too_large)
    return number


def parse_size(text: str) -> tuple[int | None, int | None]:
    """WxH, or one number for a square. A side of `inf` is None."""
    sides = re.split("[xX×]", text)
    try:
        numbers = [None if side.strip() == "inf" else parse_count(side) for side in sides]
    except ValueError:
        numbers = []
    if len(numbers) not in (1, 2) or 0 in numbers or not any(numbers):
        raise ValueError(f"{text!r} is not a size such as 80x40, or infx40 for an endless tube")
    return numbers[0], numbers[-1]


def parse_memory(text: str) -> int:
    """Bytes, or a number with K, M, G or T."""
    if not (match := re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]+)?) *(?:([KMGT])I?)?B?", text.upper())):
        raise ValueError(f"{text!r} is not an amount of memory such as 500M or 4G")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def parse_box(text: str) -> Box:
    """X,Y,W,H, where X and Y may be negative."""
    try:
        *corner, width, height = re.sub(r"[\s()\[\]]", "", text).split(",")
        x, y = (-parse_count(part[1:]) if part[:1] == "-" else parse_count(part) for part in corner)
        box = Box(x, y, parse_count(width), parse_count(height))
    except ValueError:
        box = Box(0, 0, 0, 0)
    if not (box.width and box.height):
        raise ValueError(f"{text!r} is not a box X,Y,W,H such as -20,-10,80,40")
    return box
