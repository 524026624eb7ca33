"""How fast the world runs."""

from __future__ import annotations

FRAMES_A_SECOND = 64
RATES = 1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 4096, 16384, 65536  # generations a second
STEPPING_SHARE = 0.45  # of a frame's time; the rest is for drawing it and looking for a cycle
DOUBLINGS_A_SECOND = 8
LONGEST_STRIDE = 1 << 100


class Speed:
    """One of the rates or, past the last, steps that keep doubling."""

    def __init__(self, notch: int = RATES.index(16)) -> None:
        self._notch = notch
        self.stride = 1  # generations in the next step

    @property
    def doubling(self) -> bool:
        return self._notch == len(RATES)

    @property
    def seconds(self) -> float:
        """From one step to the next."""
        if self.doubling:
            return 1 / DOUBLINGS_A_SECOND
        return 1 / min(RATES[self._notch], FRAMES_A_SECOND)

    def __str__(self) -> str:
        return "hyper" if self.doubling else f"{RATES[self._notch]:,}/s"

    def shifted(self, notches: int) -> Speed:
        speed = Speed(min(max(self._notch + notches, 0), len(RATES)))
        if speed.doubling:
            speed.stride = self.stride
        return speed

    def note_step(self, seconds: float) -> None:
        """Sets the next stride. A rate that the world cannot reach gives way to smooth frames."""
        if self.doubling:
            self.stride = min(2 * self.stride, LONGEST_STRIDE)
        else:
            affordable = int(self.stride * STEPPING_SHARE / FRAMES_A_SECOND / max(seconds, 1e-6))
            wanted = RATES[self._notch] // FRAMES_A_SECOND
            self.stride = max(min(2 * self.stride, affordable, wanted), 1)
