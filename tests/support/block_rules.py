"""Random rules of two states and range 1, under which small things often recur."""

import random
from base64 import b64encode

import numpy as np

from pylife import Rule


def random_block_rule(seed):
    """Totalistic, hexagonal, isotropic of either kind, or of no symmetry. Some have B0."""
    rng = random.Random(seed)

    def some(digits, share):
        return "".join(digit for digit in digits if rng.random() < share)

    if seed % 5 == 0:
        return Rule(f"B{rng.choice('23')}{some('45678', 0.4)}/S{some('012345678', 0.4)}")
    if seed % 5 == 1:
        letters = "", "o3m", "om4p"
        return Rule(f"B2{letters[seed % 3]}{some('56', 0.4)}/S{some('01', 0.4)}2m34H")
    if seed % 5 == 2:
        return Rule(f"B2e{some('acikn', 0.5)}3a{some('ceijknqry', 0.5)}/S1e2a{some('ceikn', 0.5)}3")
    if seed % 5 == 3:
        return Rule(f"B0{some('1234', 0.7)}{some('5678', 0.3)}/S{some('012345678', 0.3)}")
    shares = 0, 0, 0.25, 0.5, 0.4, 0.4, 0.4, 0.4, 0.4, 0.4
    bits = np.packbits([rng.random() < shares[block.bit_count()] for block in range(512)])
    return Rule("MAP" + b64encode(bits.tobytes()).decode().rstrip("="))
