"""Every example in the manual runs, and prints what the manual says it prints."""

import doctest
import re
from pathlib import Path

import pytest
from manual import run_examples
from systems import HAS_SOLVER

import pylife

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, tmp_path):
    if page.name == "search.md" and not HAS_SOLVER:
        pytest.skip("needs the extra `search`")
    text = page.read_text("utf-8")
    run_examples(text, tmp_path)
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_every_public_name_loads_and_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in pylife.__all__:
        assert getattr(pylife, name) is not None
        assert re.search(rf"\b{name}\b", manual), name


def test_the_package_docstring():
    results = doctest.testmod(pylife)
    assert results.attempted >= 4 and not results.failed
