from hashlib import sha256

import pytest

from pylife import Pattern, hashed_soup
from pylife.soups import SYMMETRIES

# Of Catagolue's soups for the seed abc1: the population, and a hash of the cells from (0, 0).
FACTS = {
    "C1": (136, "81150206"),
    "8x32": (136, "c8280db1"),
    "4x64": (136, "8f2b5a89"),
    "2x128": (136, "fe7eecfa"),
    "1x256": (136, "79d56875"),
    "C2_1": (271, "67db8b25"),
    "C2_2": (272, "687ec2b3"),
    "C2_4": (272, "538146a3"),
    "C4_1": (513, "51c90d4b"),
    "C4_4": (544, "a913987a"),
    "D2_+1": (260, "eb08f034"),
    "D2_+2": (272, "0d1deaf9"),
    "D2_x": (136, "28c56770"),
    "D4_+1": (501, "7aac659e"),
    "D4_+2": (520, "64bd36d7"),
    "D4_+4": (544, "e61c2200"),
    "D4_x1": (513, "d1dc74dd"),
    "D4_x4": (544, "33a39aec"),
    "D8_1": (497, "a9697d66"),
    "D8_4": (544, "d3e8a455"),
}


def test_the_bits_of_the_hash_are_the_cells():
    bits = f"{int(sha256(b'k_abc123').hexdigest(), 16):0256b}"
    for symmetry, width in ("C1", 16), ("8x32", 32), ("1x256", 256):
        cells = [(at % width, at // width) for at, bit in enumerate(bits) if bit == "1"]
        assert hashed_soup("k_abc123", symmetry) == Pattern(cells)


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_each_symmetry_gives_catagolues_soup(symmetry):
    soup = hashed_soup("abc1", symmetry.lower())
    cells = sorted(soup.shift(-soup.bbox.x, -soup.bbox.y))
    assert (soup.population, sha256(str(cells).encode()).hexdigest()[:8]) == FACTS[symmetry]


def test_c2_2_is_transposed_unless_the_seed_starts_with_l():
    quarter = 0, 1, 16, 15
    plain, other = hashed_soup("l_1"), hashed_soup("k_1")
    assert hashed_soup("l_1", "C2_2").crop(quarter) == plain.crop(quarter)
    assert hashed_soup("k_1", "C2_2").crop(quarter) == Pattern((y, x) for x, y in other).crop(
        quarter
    )
