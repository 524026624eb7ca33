"""The bundled seeds: soups, and the library of well-known patterns."""

from __future__ import annotations

import json
import os
from pathlib import Path

import pylife

_SEED_FIELDS = "aliases", "rule", "kind", "period", "discoverer", "year"


def _hashed(seed: object, symmetry: str) -> pylife.Pattern:
    return pylife.hashed_soup(os.urandom(6).hex() if seed is None else str(seed), symmetry)


@pylife.hookimpl
def pylife_seeds() -> list[pylife.Seed]:
    soup_options = [
        pylife.Option("width", 50, "columns"),
        pylife.Option("height", 50, "rows"),
        pylife.Option("density", 0.5, "the chance that a cell is alive"),
        pylife.Option("seed", None, "a number, for the same cells again", parse=int),
    ]
    soup = pylife.Seed(
        "soup",
        "Random cells.",
        pylife.soup,
        options=soup_options,
        aliases=["random"],
        fills_grid=True,
    )
    hashed_options = [
        pylife.Option("seed", None, "any text, such as a root and a soup's number", parse=str),
        pylife.Option("symmetry", "C1", "such as D8_1"),
    ]
    hashed = pylife.Seed(
        "hashed-soup", "One of Catagolue's soups.", _hashed, options=hashed_options
    )
    library = json.loads(Path(__file__).with_name("library.json").read_bytes())
    return [soup, hashed] + [
        pylife.Seed(
            entry["name"],
            entry["description"],
            f"x = 0, y = 0, rule = {entry.get('rule', 'B3/S23')}\n{entry['rle']}",
            **{field: entry[field] for field in _SEED_FIELDS if field in entry},
        )
        for entry in library
    ]
