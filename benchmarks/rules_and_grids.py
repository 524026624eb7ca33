"""Each rule family and grid on a 1024x1024 soup beside bgolly, whole process.

Each runs for about as many generations as take bgolly two seconds.
"""

from __future__ import annotations

import base64
import random
import tempfile
from pathlib import Path

from harness import PYLIFE, bgolly, heading, report, run_process

import pylife
from pylife.formats.grids import split_rule

SIDE, PEER_SECONDS = 1024, 2
RANDOM_MAP = "MAP" + base64.b64encode(b"\0" + random.Random(1).randbytes(63)).decode()[:86]
FAMILIES = {
    "von Neumann": ("B2/S013V", "QuickLife"),
    "hexagonal": ("B245/S3H", "QuickLife"),
    "Hensel, tlife": ("B3/S2-i34q", "QuickLife"),
    "Hensel, explosive": ("B2ce3aiy/S23-a4t", "QuickLife"),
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
    generations = 16
    while True:
        peer = run_process(
            bgolly(), "-a", algorithm, "-M", 12_000, "-m", generations, "-q", "-q", path, repeats=1
        )
        if peer.seconds > 0.85 * PEER_SECONDS:
            break
        generations = int(generations * min(max(PEER_SECONDS / peer.seconds, 1.2), 4))
    ours = run_process(PYLIFE, "step", path, "-g", generations, "--json")
    what = f"{name} x {generations}: {ours.seconds:.2f} s, bgolly {peer.seconds:.2f} s"
    report(what, peer.seconds / ours.seconds, "x bgolly", least=2)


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
