"""Each rule family and grid on a 1024x1024 soup beside Golly 5: whole process, one core each.

Each runs for about as many generations as take Golly a second and a half. GOLLY5 is its path.
"""

from __future__ import annotations

import base64
import json
import random
import sys
import tempfile
from pathlib import Path

from harness import PYLIFE, golly5, golly_at_its_best, heading, report, run_process

import pylife
from pylife.formats.grids import split_rule

SIDE, PEER_SECONDS = 1024, 1.5
RANDOM_MAP = "MAP" + base64.b64encode(b"\0" + random.Random(1).randbytes(63)).decode()[:86]
FAMILIES = {
    "von Neumann": ("B2/S013V", "QuickLife"),
    "hexagonal": ("B245/S3H", "QuickLife"),
    "Hensel, tlife": ("B3/S2-i34q", "QuickLife"),
    "Hensel, explosive": ("B2ae3/S23-k", "QuickLife"),
    "MAP, random": (RANDOM_MAP, "QuickLife"),
    "Generations, Brian's Brain": ("/2/3", "Generations"),
    "Generations, 25 states": ("45678/2478/25", "Generations"),
    "Larger than Life, square": ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
    "Larger than Life, diamond": ("R5,C0,M1,S17..30,B17..23,NN", "Larger than Life"),
    "Larger than Life, circle": ("R7,C0,M1,S50..90,B50..68,NC", "Larger than Life"),
}
GRIDS = (
    "T1024,1024",
    "P1024,1024",
    "T1024+7,1024",
    "K1024*,1024",
    "K1024,1024*",
    "C1024,1024",
    "S1024",
    "T0,1024",
)


def compare(name: str, spelling: str, algorithm: str, path: Path) -> None:
    rule, grid = split_rule(spelling)
    pylife.write(pylife.soup(SIDE, SIDE, seed=1).replace(rule=rule, topology=grid), path)
    command = golly5(), "-a", algorithm, "-M", 12_000
    generations, factor = 16, 1.0
    for _ in range(25):
        generations = round(generations * factor)
        span = "-m", generations, "-i", generations, path
        peer = run_process(*command, "-q", "-q", *span, repeats=1)
        if 0.8 < peer.seconds / PEER_SECONDS < 1.25:
            break
        # The root, because a growing pattern costs more than in proportion.
        factor = min((PEER_SECONDS / peer.seconds) ** 0.6, 3)
    golly = golly_at_its_best(path, algorithm, generations, repeats=1)
    ours = run_process(PYLIFE, "step", path, "-g", generations, "--json", "--threads", 1, repeats=1)
    # Counting takes Golly time at every step, so the population comes from a run of its own.
    population = run_process(*command, *span, repeats=1).output.split()[-1].replace(",", "")
    if json.loads(ours.output)["population"] != int(population):
        sys.exit(f"{name}: Golly ends on {population} cells, and we on {ours.output}")
    what = f"{name} x {generations}: {ours.seconds:.2f} s, Golly {golly:.2f} s"
    report(what, golly / ours.seconds, "x Golly", least=2)


def main() -> None:
    heading("Rule families and grids")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "soup.rle")
        for name, (rule, algorithm) in FAMILIES.items():
            compare(name, rule, algorithm, path)
            compare("  on a torus", f"{rule}:T{SIDE},{SIDE}", algorithm, path)
        for grid in GRIDS:
            compare(f"Life on :{grid}", f"B3/S23:{grid}", "QuickLife", path)


if __name__ == "__main__":
    main()
