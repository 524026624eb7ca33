"""The least period of cells that are known to come back, which takes factoring."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd

from pylife.errors import LimitError
from pylife.text import brief_number

_WITNESSES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41
_LARGEST_TRIAL_FACTOR = 1 << 10
_MOST_WALKED = 1 << 20  # steps, which find factors up to about the square of this


def least_period(period: int, is_back: Callable[[int], object]) -> int:
    """The least divisor of `period` after which the cells are back; `period` if there is none.

    It asks about the shortest ages first, so that one run can answer them on its way.
    """
    factors, rest = [], period
    for factor in range(2, min(period, _LARGEST_TRIAL_FACTOR)):
        while rest % factor == 0:
            factors.append(factor)
            rest //= factor
    factors += [rest] * (rest > 1)
    while factors:
        factor = factors.pop()
        if is_back(period // factor):
            period //= factor
        elif _is_prime(factor):
            factors = [other for other in factors if other != factor]
        elif is_back(period):
            divisor = _divisor_of(factor)
            factors += divisor, factor // divisor
    return period


def _is_prime(number: int) -> bool:
    """Miller and Rabin's test."""
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    return number in _WITNESSES or all(
        (power := pow(witness, number >> twos, number)) == 1
        or any(pow(power, 1 << doublings, number) == number - 1 for doublings in range(twos))
        for witness in _WITNESSES
    )


def _divisor_of(composite: int) -> int:
    """Pollard's rho method."""
    slow = fast = offset = 2
    for _ in range(_MOST_WALKED * 64 // max(composite.bit_length(), 64)):
        slow = (slow * slow + offset) % composite
        fast = ((fast * fast + offset) ** 2 + offset) % composite
        if 1 < (divisor := gcd(slow - fast, composite)) < composite:
            return divisor
        offset += divisor == composite  # the walk closed for every factor at once
    raise LimitError(
        f"the cells come back, but their least period is not known, as {brief_number(composite)} "
        "is too hard to factor: give a shorter period"
    )
