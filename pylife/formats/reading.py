"""From a file or a paste to a Pattern. The content decides the format."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import IO

from pylife.errors import ArgumentError, FormatError, LifeError, PluginError, reporting
from pylife.formats import files, known, rle
from pylife.formats.content import (
    Content,
    Warn,
    code_blocks,
    line_number,
    prefixing_errors,
    quoted,
    showing_example,
    without_tags,
)
from pylife.formats.files import check_size, decompressed, read_all
from pylife.formats.known import Format
from pylife.pattern import Pattern
from pylife.rules.rule import Rule

_HEADER_REACH = 20_000
_ZIP = rb"PK(\x03\x04|\x05\x06)"
_JOINED_HEADER = r"x ?= ?[0-9]+, ?y ?= ?[0-9]+"
_CENSUS = r"""(?:.*\n)??"?(x[spq][0-9]+_[0-9a-z]{1,60})"?[\t,; ]+"?[0-9]"""
# First lines that can only be those of a bundled format.
_FAMILIAR = (
    r"(?i)\[M2\]|#(MCell|Life|CXRLE|[CDNOPR]\b)|x *= *[0-9]|!|x[spq][0-9]+_"
    r"|[.O]+$|[0-9$]*[bo][0-9bo$]*(!|$)"
)


def read(
    source: files.Path | IO[bytes],
    format: str | Format | None = None,
    *,
    warn: Warn | None = None,
    rule: Rule | str | None = None,
    alive: str | None = None,
) -> Pattern:
    """The pattern in a file, given by its path or opened in binary mode.

    `format` names one, in place of the content deciding. `warn` is called with a sentence about
    anything that was left unread, such as a second pattern. `rule` is for a file that names none.
    `alive` is the colour of an image's live cells, such as "white" or "#ff0000".
    """
    if hasattr(source, "read"):
        name = str(getattr(source, "name", "input"))
        with reporting("read", name), prefixing_errors(name):
            data = decompressed(read_all(source))  # type: ignore[arg-type]
            return _read_content(Content(data, name, warn, rule, alive), format)
    name = files.path_text(source)
    if ("\n" in name or name.endswith("!")) and not os.path.lexists(name):
        raise ArgumentError("read() takes a path; use parse() for the text of a pattern")
    with reporting("read", name), open(name, "rb") as file:
        return read(file, format, warn=warn, rule=rule, alive=alive)


def parse(
    text: str | bytes,
    format: str | Format | None = None,
    *,
    warn: Warn | None = None,
    rule: Rule | str | None = None,
    alive: str | None = None,
) -> Pattern:
    """The pattern in a piece of text, or in the bytes of a file. The rest is as for `read`."""
    if isinstance(text, bytes | bytearray | memoryview):
        text = decompressed(bytes(text))
    elif not isinstance(text, str):
        raise ArgumentError(f"parse() takes text, not {type(text).__name__}; read() takes a path")
    check_size(len(text))
    return _read_content(Content(text, "", warn, rule, alive), format)


def _read_content(content: Content, format: str | Format | None) -> Pattern:
    if format:
        return _read_as(known.format_named(format, "read"), content)
    failure = None
    if _is_familiar(content):
        try:
            if (pattern := _read_first_fitting(known.STANDARD, content)) is not None:
                return pattern
        except LifeError as error:
            failure = error
    if claimant := _plugin_for(content):
        return _read_as(claimant, content)
    if failure:
        raise failure
    if re.match(_ZIP, content.data[:4]):
        raise FormatError(
            "this is a zip file, which pylife does not open: unpack it, or if it is a spreadsheet, "
            "save it as CSV"
        )
    if content.opens_with("@rule") and not _has_pattern_below_rule(content.text):
        raise FormatError("this is a rule file, not a pattern; give it as the rule")
    if code := re.match(_CENSUS, content.text[:1000].lstrip()):
        raise FormatError(f"this is a list of apgcodes, not a pattern; give one, such as {code[1]}")
    for formats in (known.STANDARD, known.LENIENT):
        if (pattern := _read_first_fitting(formats, content)) is not None:
            return pattern
    with showing_example():
        if line := content.first_data_line:
            raise FormatError(f"this is in no known pattern format; it starts {quoted(line)}")
        raise FormatError("it holds no pattern")


def _has_pattern_below_rule(text: str) -> bool:
    """One that comes before the table is only an example in the rule's description."""
    header = rle.find_header(text)
    return bool(header and re.search("@TABLE|@TREE", text[: header.start()]))


def _is_familiar(content: Content) -> bool:
    """Whether the bundled formats may go first, which saves loading the plugins."""
    has_suffix = os.path.splitext(content.path.removesuffix(".gz"))[1]
    if has_suffix and not any(each.has_suffix_of(content.path) for each in known.BUNDLED):
        return False
    return bool(re.match(_FAMILIAR, content.first_line))


def _plugin_for(content: Content) -> Format | None:
    readers = [each for each in known.from_plugins() if each.read]
    for each in sorted(readers, key=lambda each: not each.has_suffix_of(content.path)):
        if each.detect(content.data) if each.detect else each.has_suffix_of(content.path):
            return each
    return None


def _read_first_fitting(formats: Sequence[Format], content: Content) -> Pattern | None:
    for part in _likely_parts(content):
        for each in formats:
            if each.detect and each.detect(known.input_for(each, part)):
                pattern = _read_as(each, part)
                if each.name == "rle":
                    _warn_of_later_pattern(content, content.warn)
                return pattern
    return None


def _warn_of_later_pattern(content: Content, warn: Warn) -> None:
    text = without_tags(content.text)
    if start := rle.later_pattern(text):
        warn(f"only the first pattern was read; another starts on line {line_number(text, start)}")


def _likely_parts(content: Content) -> Iterator[Content]:
    """The code blocks of a paste, then all of it. A block after a pattern is only its notes."""
    text = content.text
    header = rle.find_header(text[:_HEADER_REACH])
    is_bare = header and not any(code_blocks(text[: header.start()]))
    for start, block in code_blocks("" if is_bare or "\0" in text[:100] else text):
        if rle.find_header(text[:start]):
            break
        yield content.excerpt(block)
    yield content
    # A comment, the header and the data, whose line ends were lost in copying.
    is_all_comment = content.opens_with("#") and not content.first_data_line
    if is_all_comment and (joined := re.search(_JOINED_HEADER, text)):
        comments = re.sub(r" (?=#[CNO] |#CXRLE )", "\n", text[: joined.start()])
        yield content.excerpt(comments + "\n" + text[joined.start() :])


def _read_as(format: Format, content: Content) -> Pattern:
    assert format.read
    if content.alive is not None and format.name != "image":
        raise FormatError(f"alive names a colour of an image, but this is read as {format.name}")
    pattern = format.read(known.input_for(format, content))
    if not isinstance(pattern, Pattern):
        kind = type(pattern).__name__
        raise PluginError(f"the format {format.name} must read a Pattern, not {kind}")
    return pattern.replace(rule=content.rule) if content.rule and not pattern.rule else pattern
