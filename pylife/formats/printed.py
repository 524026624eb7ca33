"""The frames that the `ascii` renderer prints: a caption, then a picture."""

import re

from pylife.errors import FormatError
from pylife.formats import typed
from pylife.formats.content import Content, line_number
from pylife.formats.header import from_decimal
from pylife.pattern import Pattern

_CAPTION = r"generation ([0-9][0-9,.e+]*?), population ([0-9][0-9,.e+]*?)(, .*)?"


def detect(content: Content) -> bool:
    return bool(re.fullmatch(_CAPTION, content.first_line))


def read(content: Content) -> Pattern:
    text = content.text
    captions = re.finditer(f"(?m){_CAPTION}[ \t]*$", text)
    caption, another = next(captions, None), next(captions, None)
    if not caption:
        raise FormatError("a frame starts with a line such as 'generation 0, population 5'")
    if "scale 1:" in caption[0]:
        raise FormatError("this frame is scaled down, so it does not show each cell; save as RLE")
    picture = text[caption.end() : another.start() if another else len(text)]
    if "+" in picture and "*" in picture:
        raise FormatError("this frame does not show which state each + is in; save as RLE")
    blank = "\n" * text.count("\n", 0, caption.end())
    pattern = typed.read_grid(content.excerpt(blank + picture)) if picture.strip() else Pattern()
    epoch, population = (number.replace(",", "") for number in caption.group(1, 2))
    if population != str(pattern.population):
        raise FormatError(
            f"the frame shows {pattern.population:,} cells, but its caption says {caption[2][:40]}"
        )
    if another:
        line = line_number(text, another.start())
        content.warn(f"only the first frame was read; another starts on line {line}")
    return pattern.replace(epoch=from_decimal(epoch) if epoch.isdecimal() else 0)
