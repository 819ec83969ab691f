"""A turn's dice, drawn a handful at a time so that the engine need not roll them one by one.

Handful number n has the digits of n in base `sides` as its faces, lowest digit first and each
plus one. It is stored as a set of bits: bit t is set if its running total is t at some point
before a bust, and bit 0 if there is a bust.
"""

import functools

import numpy as np
from numpy.typing import NDArray

BUSTS = np.uint64(1)
HIGHEST_TOTAL = 62
MOST_HANDFULS = 2**16
"""Few enough to stay in the processor's cache. That makes six ordinary dice a handful."""


def handful_size(sides: int) -> int:
    """How many dice are drawn at once."""
    return max(n for n in range(1, HIGHEST_TOTAL // sides + 1) if sides**n <= MOST_HANDFULS)


@functools.lru_cache(maxsize=8)
def handfuls(sides: int, bust: int) -> NDArray[np.uint64]:
    """Every handful, all equally likely."""
    size = handful_size(sides)
    numbers = np.arange(sides**size, dtype=np.uint64)
    bits, total = np.zeros_like(numbers), np.zeros_like(numbers)
    safe = np.ones(len(numbers), bool)
    for position in range(size):
        face = numbers // sides**position % sides + 1
        total += face
        safe &= face != bust
        bits |= np.uint64(1) << total * safe
    return bits
