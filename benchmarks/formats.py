"""Reading and writing large files, whole process, beside bgolly."""

from __future__ import annotations

import tempfile
from pathlib import Path

from harness import PYLIFE, bgolly, heading, report, run_process

import pylife

# For each format: bgolly's faster algorithm, and the side of a soup that takes 10 MB.
FORMATS = {"rle": ("QuickLife", 3630), "mc": ("HashLife", 2940)}


def our_times(source: Path, repeats: int) -> dict[str, float]:
    commands = {
        "read": ("step", source, "-g", 0, "--json"),
        "read and write": ("convert", source, source.with_stem("ours")),
    }
    return {
        work: run_process(PYLIFE, *command, repeats=repeats).seconds
        for work, command in commands.items()
    }


def bgolly_times(source: Path, algorithm: str, repeats: int) -> dict[str, float]:
    outputs = {"read": (), "read and write": ("-o", source.with_stem("theirs"))}
    options = "-a", algorithm, "-m", 0, "-q", "-q"
    return {
        work: run_process(bgolly(), *options, *output, source, repeats=repeats).seconds
        for work, output in outputs.items()
    }


def typed_files(side: int) -> dict[str, str]:
    """The same soup as people export it."""
    cells = pylife.soup(side, side, seed=1).replace(name=None, comments=())
    rows = pylife.to_text(cells, "plaintext")
    bits = rows.translate(str.maketrans(".O", "01")).split()
    return {
        "bits.txt": "\n".join(bits),
        "spaced.txt": "\n".join(map(" ".join, bits)),
        "sheet.csv": "\r\n".join(map(",".join, bits)),
        "rows.json": "[" + ", ".join(f"[{', '.join(row)}]" for row in bits) + "]",
    }


def time_typed_files(side: int = 4096) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in typed_files(side).items():
            (path := Path(folder, name)).write_bytes(text.encode())
            seconds = run_process(PYLIFE, "step", path, "-g", 0, "--json", repeats=3).seconds
            report(f"read a {side}x{side} grid as {name}", seconds, "s", most=1)


def main() -> None:
    heading("Formats, whole process")
    time_typed_files()
    for suffix, (algorithm, side) in FORMATS.items():
        with tempfile.TemporaryDirectory() as folder:
            small, large = Path(folder, f"small.{suffix}"), Path(folder, f"large.{suffix}")
            for path, length in ((small, side), (large, round(side * 10**0.5))):
                pylife.write(pylife.soup(length, length, seed=1), path)
            ours, theirs = our_times(small, 7), bgolly_times(small, algorithm, 7)
            ends = (pylife.read(small.with_stem(stem)) for stem in ("ours", "theirs"))
            assert len({cells.shift(-cells.bbox.x, -cells.bbox.y) for cells in ends}) == 1
            ours_large = our_times(large, 2)
            for work, seconds in ours.items():
                what = f"{work} {small.stat().st_size / 1e6:.0f} MB of .{suffix}"
                times = f"{seconds:.3f} s, bgolly {theirs[work]:.3f} s"
                report(f"{what}: {times}", theirs[work] / seconds, "x bgolly", least=1)
                report("  ten times the size", ours_large[work] / seconds, "x as long", most=12)


if __name__ == "__main__":
    main()
