"""Stills as SVG."""

import re
from collections import defaultdict
from html import escape
from typing import BinaryIO

from pylife.drawing.palette import hex_color
from pylife.drawing.shading import ColorRaster
from pylife.pictures.film import Film
from pylife.pictures.painter import CAPTION_CONTRAST, CAPTION_PADDING, Hexagons, Squares
from pylife.pictures.style import CAPTION_HEIGHT, contrasting
from pylife.plugin_api.loop import Run
from pylife.text import plain_text

_RUNS = re.compile(rb"([^\0])\1*")
Paths = dict[int, list[str]]  # the pieces of each colour


def _squares(raster: ColorRaster, tiling: Squares) -> tuple[Paths, list[str]]:
    paths: Paths = defaultdict(list)
    size, (width, height) = tiling.cell_size, tiling.size
    for y, row in enumerate(raster.rows()):
        for run in _RUNS.finditer(row):
            length = len(run[0]) * size
            paths[run[1][0]].append(f"M{run.start() * size} {y * size}h{length}v{size}h-{length}z")
    lines = [f"M{x - 0.5} 0v{height}" for x in range(size, width + 1, size)]
    return paths, lines + [f"M0 {y - 0.5}h{width}" for y in range(size, height + 1, size)]


def _hexagons(raster: ColorRaster, tiling: Hexagons) -> tuple[Paths, list[str]]:
    paths: Paths = defaultdict(list)
    for y, row in enumerate(raster.rows()):
        for x, color in enumerate(row):
            corners = tiling.outline(*tiling.place(x, y))
            paths[color].append(f"M{' '.join(f'{x + 0.5} {y + 0.5}' for x, y in corners)}z")
    lines = [piece for pieces in paths.values() for piece in pieces]
    paths.pop(0, None)
    return paths, lines


def write_svg(film: Film, run: Run, file: BinaryIO) -> None:
    """Writes the film's first image, with a path for each colour."""
    painter, (raster, _, caption) = film.painter(), next(film.rasters())
    (width, height), tiling, colors = painter.size, painter.tiling, painter.colors
    if isinstance(tiling, Hexagons):
        (paths, lines), edges = _hexagons(raster, tiling), "auto"
    else:
        (paths, lines), edges = _squares(raster, tiling), "crispEdges"
    text = escape(plain_text(caption))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img">',
        f"<title>{text}</title>",
        f'<rect width="{width}" height="{height}" fill="{hex_color(colors[0])}"/>',
        f'<g transform="translate({painter.left} 0)" shape-rendering="{edges}">',
        *(f'<path fill="{hex_color(colors[at])}" d="{"".join(paths[at])}"/>' for at in paths),
    ]
    if painter.line_color is not None:
        stroke = hex_color(colors[painter.line_color])
        parts.append(f'<path fill="none" stroke="{stroke}" d="{"".join(lines)}"/>')
    parts.append("</g>")
    if painter.font_size:
        baseline = height - (CAPTION_HEIGHT - painter.font_size) // 2 - 2
        parts.append(
            f'<text x="{CAPTION_PADDING}" y="{baseline}" stroke="none" font-family="sans-serif" '
            f'font-size="{painter.font_size * 0.85:g}" '
            f'fill="{hex_color(contrasting(colors[0], CAPTION_CONTRAST))}">{text}</text>'
        )
    file.write("\n".join([*parts, "</svg>\n"]).encode())
