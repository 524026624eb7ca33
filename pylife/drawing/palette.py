"""The colours of states, and of densities when zoomed out."""

from __future__ import annotations

from colorsys import hsv_to_rgb
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import dist
from typing import NamedTuple

from pylife.errors import ArgumentError
from pylife.rules.rule import Rule

Color = tuple[int, ...]

# Shade 1 is a live cell; the rest follow a cell's decay. All read on dark and light backgrounds.
SHADE_COLORS = (
    *("default", "#2fbf71", "#c48f00", "#e8863a", "#dd5555"),
    *("#bb4f8f", "#8d55b8", "#6260b8", "#4c6290"),
)
SHADES = len(SHADE_COLORS) - 1
# From a lone glider, through ash (the fourth), to a fresh soup. Each is lighter than the last.
DENSITY_COLORS = (
    *("#7466c4", "#5a78c8", "#3b8fc4", "#22a5a0"),
    *("#2fbf71", "#8fcf45", "#d0cc2c", "#ffcb3d"),
)
LEVELS = len(DENSITY_COLORS)
DARK = "#11151c"
_GRAY = 88, 92, 100  # what colours fade to on a terminal, whose background may be dark or light
_FAINTEST = 0.35  # of its own colour, for the sparsest pixel
_FEWEST_LEVELS = 4
_GOLDEN_ANGLE = 0.382


def parse_color(color: str, what: str = "a colour") -> Color:
    """Red, green and blue from a CSS colour, or an error that calls it `what`."""
    try:
        if color[:1] == "#" and len(color) == 7 and color[1:].isalnum():  # spares loading Pillow
            return tuple(bytes.fromhex(color[1:]))
        from PIL import ImageColor

        parts = ImageColor.getrgb(color)[:3]
    except (ValueError, TypeError, AttributeError):
        raise ArgumentError(f"{what} is a colour such as white or #2fbf71, not {color!r}") from None
    if not 0 <= min(parts) <= max(parts) <= 255:
        raise ArgumentError(f"{what} cannot be {color!r}: red, green and blue are from 0 to 255")
    return parts


def mix(start: Color, end: Color, share: float) -> Color:
    """The colour that share of the way from one to another."""
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def is_dark(color: Color) -> bool:
    return sum(color) < 3 * 128


def hex_color(color: Color) -> str:
    """Like "#2fbf71"."""
    return "#" + bytes(color).hex()


@cache
def state_shades(states: int) -> bytes:
    """A `translate` table that spreads a rule's decaying states over `SHADE_COLORS`."""
    decaying = max(states - 2, 1)
    return bytes([0, 1, *(min(2 + at * (SHADES - 1) // decaying, SHADES) for at in range(254))])


@cache
def _decay_colors(count: int) -> list[Color]:
    stops = [parse_color(color) for color in SHADE_COLORS[2:]]
    if count <= len(stops):
        return [stops[at * len(stops) // count] for at in range(count)]
    places = [divmod(at * (len(stops) - 1), count - 1) for at in range(count)]
    stops.append(stops[-1])
    return [mix(stops[stop], stops[stop + 1], rest / (count - 1)) for stop, rest in places]


@cache
def _unlike_colors(count: int) -> list[Color]:
    """For states that are not a cell's age, so that no two should look related."""
    hues = (((0.12 - at * _GOLDEN_ANGLE * 1.1) % 1, 0.75, 0.9 - at % 3 / 10) for at in range(count))
    return [tuple(round(255 * part) for part in hsv_to_rgb(*hue)) for hue in hues]


def _merged(states: tuple[Color, ...], most: int) -> tuple[list[Color], list[int]]:
    """At most that many colours for the states above 0, and which of them each one takes."""
    kept = list(dict.fromkeys(states[1:]))
    if len(kept) > most:
        kept = [kept[at * len(kept) // most] for at in range(most)]
    numbers = {color: number for number, color in enumerate(kept)}
    for color in set(states[1:]) - numbers.keys():
        numbers[color] = min(range(most), key=lambda number: dist(kept[number], color))
    chosen = [numbers[color] for color in states[1:]]
    return kept, chosen + chosen[-1:] * (255 - len(chosen))


class ColorTable(NamedTuple):
    """A pixel's colour is `colors[by_state[state] + by_level[level]]`."""

    colors: tuple[Color, ...]
    by_state: bytes
    by_level: bytes


@dataclass(frozen=True)
class Palette:
    """A colour for each state. Make one with `Palette.of`."""

    states: tuple[Color, ...]
    own_background: bool  # whether the dead colour matters, so that a terminal's will not do
    most: int = 256

    @staticmethod
    def of(
        rule: Rule | None = None,
        *,
        alive: str | None = None,
        dead: str | None = None,
        decaying: str | None = None,
        states: int = 2,
        most: int = 256,
    ) -> Palette:
        """The colours given, as in CSS; else the rule's own; else pylife's.

        It covers the rule's states, or `states` if those are more. No picture made with it has
        more than `most` colours, which leaves the other bytes free for a renderer's own marks.
        """
        own, decays = (rule.colors or (), rule.decays or rule.states == 2) if rule else ((), True)
        others = max(rule.states if rule else 2, states) - 2
        colors = [parse_color(DARK), parse_color(SHADE_COLORS[1])]
        colors += _decay_colors(others) if decays else _unlike_colors(others)
        colors[: len(own)] = own
        if alive is not None:
            colors[1] = parse_color(alive, "alive")
        if dead is not None:
            colors[0] = parse_color(dead, "dead")
        if decaying is not None:
            fresh = parse_color(decaying, "decaying")
            fading = (at / others * (SHADES - 1) / SHADES for at in range(others))
            colors[2:] = [mix(fresh, colors[0], share) for share in fading]
        return _shared_palette(tuple(colors), bool(dead or own), most)

    @cached_property
    def exact(self) -> ColorTable:
        """For pixels that are one cell each."""
        kept, numbers = _merged(self.states, self.most - 1)
        by_state = bytes([0, *(1 + number for number in numbers)])
        return ColorTable((self.states[0], *kept), by_state, bytes(256))

    @cached_property
    def shaded(self) -> ColorTable:
        """For pixels that have a level of density, from 1 to `LEVELS`."""
        kept, numbers = _merged(self.states, (self.most - 1) // _FEWEST_LEVELS)
        levels = min((self.most - 1) // len(kept), LEVELS)
        behind = self.states[0] if self.own_background else _GRAY
        shares = [_FAINTEST + (1 - _FAINTEST) * level / (levels - 1) for level in range(levels)]
        colors = [mix(behind, color, share) for color in kept for share in shares]
        if kept == [parse_color(SHADE_COLORS[1])] and is_dark(behind):
            colors = [parse_color(DENSITY_COLORS[at * LEVELS // levels]) for at in range(levels)]
        by_state = bytes([0, *(1 + number * levels for number in numbers)])
        by_level = bytes([0, *(min(level, LEVELS - 1) * levels // LEVELS for level in range(255))])
        return ColorTable((self.states[0], *colors), by_state, by_level)


_shared_palette = lru_cache(maxsize=32)(Palette)  # an equal one may have made its tables already
