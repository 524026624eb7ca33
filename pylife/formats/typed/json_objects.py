"""JSON with objects in it: `{"name": "Glider", "cells": [...]}` and `[{"x": 1, "y": 0}, ...]`."""

from __future__ import annotations

import re
from typing import Any

from pylife.errors import FormatError

_DEEPEST = 12
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_LAST_COMMA = r",(?=\s*[\]}])"
_LABELS = ("name", "author", "rule", "description")
_FROM_PYTHON = {"'": '"', "(": "[", ")": "]", "True": "true", "False": "false", "None": "null"}


def unwrap(text: str) -> tuple[list[str], str]:
    """Lines such as "name: Glider", and the cells as a list of rows in brackets."""
    import json

    if '"' not in text:
        for python, usual in _FROM_PYTHON.items():
            text = text.replace(python, usual)
        text = re.sub(r"([{,]\s*)([A-Za-z_]\w*)(?=\s*:)", r'\1"\2"', text)
    _check_depth(text)
    if re.search(_LAST_COMMA, text):
        text = re.sub(f"({_STRING})|{_LAST_COMMA}", r"\1", text)
    try:
        value = json.loads(text.rstrip().removesuffix(";"))
    except ValueError as error:
        raise FormatError(f"its JSON is malformed: {error}") from None
    labels = []
    while isinstance(value, dict):
        fields = {key.lower(): field for key, field in value.items()}
        labels += [f"# {key}: {fields[key]}" for key in _LABELS if isinstance(fields.get(key), str)]
        value = _cells_in(fields)
    if value and all(isinstance(item, dict) for item in value):
        keys = list(value[0])
        if any(item.keys() != value[0].keys() for item in value):
            raise FormatError("the objects in its list do not all have the same keys")
        value = [keys, *([item[key] for key in keys] for item in value)]
    return labels, json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _check_depth(text: str) -> None:
    """`json` recurses in C, which could overflow a small stack."""
    brackets = re.sub(r"[^\[\]{}]+", "", re.sub(_STRING, "", text))
    for _ in range(_DEEPEST):
        brackets = brackets.replace("[]", "").replace("{}", "")
    if brackets:
        raise FormatError("its JSON is cut short, or nested too deeply")


def _cells_in(fields: dict[str, Any]) -> list[Any] | dict[str, Any]:
    lists = {key: value for key, value in fields.items() if isinstance(value, list)}
    if {"x", "y"} <= lists.keys() and len({len(column) for column in lists.values()}) == 1:
        return [list(lists), *zip(*lists.values(), strict=True)]
    # A size or an origin is a short list of numbers.
    found = {key: value for key, value in lists.items() if not _is_flat(value) or len(value) > 2}
    found.pop("comments", None)
    objects = {key: value for key, value in fields.items() if isinstance(value, dict)}
    choices: dict[str, list[Any] | dict[str, Any]] = {**(found or lists or objects)}
    if len(choices) != 1:
        names = ", ".join(map(repr, list(choices)[:5])) or "none"
        raise FormatError(f"its JSON should have one list of cells, but has {names}")
    (cells,) = choices.values()
    if isinstance(cells, list) and cells and _is_flat(cells):
        width = next((fields[key] for key in ("width", "cols", "columns") if key in fields), None)
        if not isinstance(width, int) or width < 1:
            raise FormatError('its JSON has one flat list of cells, and no "width"')
        return [cells[at : at + width] for at in range(0, len(cells), width)]
    return cells


def _is_flat(values: list[Any]) -> bool:
    return not values or isinstance(values[0], int | float)
