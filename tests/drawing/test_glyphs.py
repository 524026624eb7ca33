"""Characters, escape codes and images, read back as a terminal would."""

import base64
import io
import random
import re

import pyte
import pytest
from PIL import Image

import pylife
from pylife import View, drawing

COLORS = tuple((number, 1, 255 - number) for number in range(256))
BRAILLE_BITS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def noise(width, height, colors=256):
    chance = random.Random(width)
    pixels = [chance.choice([0, 0, 1, chance.randrange(colors)]) for _ in range(width * height)]
    return drawing.ColorRaster(View(0, 0, width, height), bytearray(pixels), COLORS[:colors])


def pixels_of(characters, style):
    """From (column, line, character, colour, background) for each."""
    seen = {}
    for x, y, character, front, back in characters:
        if style == "braille":
            bits = ord(character) - 0x2800 if character != " " else 0
            for bit, (dx, dy) in enumerate(BRAILLE_BITS):
                seen[2 * x + dx, 4 * y + dy] = bits >> bit & 1
        elif style == "half":
            seen[x, 2 * y] = front if character in "▀█" else back
            seen[x, 2 * y + 1] = front if character in "▄█" else back
        else:
            seen[x // 2, y] = front if character == "█" else back
    return {place: color for place, color in seen.items() if color}


@pytest.mark.parametrize("style", ["square", "half", "braille"])
@pytest.mark.parametrize("size", [(1, 1), (7, 5), (30, 16)])
def test_runs_and_escape_codes_show_every_pixel(style, size):
    raster = noise(*size)
    expected = {
        (x, y): 1 if style == "braille" else color
        for y, row in enumerate(raster.rows())
        for x, color in enumerate(row)
        if color
    }
    rows = [
        [(character, *colors) for text, *colors in runs for character in text]
        for runs in drawing.glyph_rows(raster, style)
    ]
    placed = [(x, y, *each) for y, row in enumerate(rows) for x, each in enumerate(row)]
    assert pixels_of(placed, style) == expected

    screen = pyte.Screen(*drawing.characters_for(style, *size))
    pyte.Stream(screen).feed("\r\n".join(drawing.AnsiFormatter("truecolor").lines(raster, style)))
    numbers = {bytes(color).hex(): number for number, color in enumerate(COLORS)} | {"default": 0}
    placed = [
        (x, y, cell.data, numbers[cell.fg], numbers[cell.bg])
        for y, line in screen.buffer.items()
        for x, cell in line.items()
    ]
    assert pixels_of(placed, style) == expected


def test_the_released_helpers_give_what_they_gave():
    raster = pylife.Pattern({(0, 0): 1, (2, 0): 2, (2, 1): 1}).raster(View(0, 0, 4, 2))
    assert pylife.glyph_rows(raster) == [[("▀ █ ", 1, 0)]]
    [runs] = pylife.glyph_rows(raster, "half", pylife.state_shades(3))
    assert runs == [("▀ ", 1, 0), ("▀", 2, 1), (" ", 1, 0)]
    style = pylife.rich_segments(runs)[1].style
    assert (style.color.name, style.bgcolor.name) == (
        pylife.SHADE_COLORS[2],
        pylife.SHADE_COLORS[1],
    )
    assert pylife.text_rows(raster) == ["*.+.", "..*."]


def image_of(raster):
    image = Image.frombytes("P", (raster.view.width, raster.view.height), raster.pixels)
    image.putpalette(b"".join(map(bytes, raster.colors)))
    return image


@pytest.mark.parametrize(("size", "colors"), [((1, 1), 2), ((90, 13), 2), ((41, 24), 256)])
def test_sixels_show_every_pixel(size, colors):
    image = image_of(noise(*size, colors)).resize((size[0] * (5 if colors == 2 else 1), size[1]), 0)
    found = re.fullmatch(r'\x1bP0;1q"1;1;(\d+);(\d+)(.*)\x1b\\', drawing.sixel_image(image))
    seen, x, top = Image.new("L", (int(found[1]), int(found[2])), 99), 0, 0
    defined = {}
    for number, rgb, count, mark in re.findall(r"#(\d+)(;2;\d+;\d+;\d+)?|(?:!(\d+))?(.)", found[3]):
        if rgb:
            defined[int(number)] = [int(part) * 2.55 for part in rgb.split(";")[2:]]
        elif number:
            color = int(number)
        elif mark in "$-":
            x, top = 0, top + 6 * (mark == "-")
        else:
            for column in range(x, x := x + int(count or 1)):
                for row in (row for row in range(6) if ord(mark) - 63 >> row & 1):
                    seen.putpixel((column, top + row), color)
    assert seen.tobytes() == image.tobytes()
    assert all(defined[at] == pytest.approx(COLORS[at], abs=1.3) for at in range(colors))


def test_kitty_gets_a_png_in_short_pieces():
    image = image_of(noise(200, 100))
    pieces = re.findall(r"\x1b_G(.*?)m=(\d);(.*?)\x1b\\", drawing.kitty_image(image, 7))
    keys, more, data = zip(*pieces, strict=True)
    assert "f=100" in keys[0] and "i=7" in keys[0] and not any(keys[1:])
    assert re.fullmatch("1+0", "".join(more)) and max(map(len, data)) == 4096
    assert Image.open(io.BytesIO(base64.b64decode("".join(data)))).tobytes() == image.tobytes()


def test_ages_count_generations_and_follow_the_view():
    ages, block, row = drawing.Ages(), [(1, 0)], [(1, 0), (2, 0), (3, 0)]

    def shades(cells, epoch, left=0):
        raster = drawing.shade(pylife.Pattern(cells), View(left, 0, 3, 1))
        return list(ages.colored(raster, epoch).pixels)

    shades([], 0)
    assert [shades(block, epoch)[1] for epoch in (1, 1, 2, 3)] == [1, 1, 2, 3]
    assert shades(row, 3, left=1) == [3, 1, 5]
