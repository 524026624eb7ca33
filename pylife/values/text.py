"""Users' text, made safe to show."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain_text(text: object) -> str:
    """One line with no escape codes: each control character becomes a space."""
    return _CONTROLS.sub(" ", str(text))
