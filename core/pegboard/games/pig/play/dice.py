"""A turn's rolls, drawn a handful at a time so that the engine need not make them one by one.

The digits of a handful's number, lowest first, are places in `Rules.throws`. It is stored as a set
of bits: bit t is set if its running total is t at some point before a bust, bit 0 if there is a
bust, and the top bit if that loses the banked score too.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from pegboard.games.pig.rules import Rules

BUSTS, WIPES = np.uint64(1), np.uint64(1 << 63)
TOTALS = ~(BUSTS | WIPES)
HIGHEST_TOTAL = 62
MOST_HANDFULS = 2**16
"""Few enough to stay in the processor's cache. That makes six rolls of one ordinary die."""


def handful_size(rules: Rules) -> int:
    """How many rolls are drawn at once."""
    fitting = range(1, HIGHEST_TOTAL // (rules.dice * rules.sides) + 1)
    return max(n for n in fitting if len(rules.throws) ** n <= MOST_HANDFULS)


@functools.lru_cache(maxsize=8)
def handfuls(rules: Rules) -> NDArray[np.uint64]:
    """Every handful, all equally likely."""
    faces, size = np.array(rules.throws, np.uint64), handful_size(rules)
    points, busts = faces.sum(axis=1), (faces == rules.bust).sum(axis=1)
    numbers = np.arange(len(faces) ** size)
    bits, total = np.zeros((2, len(numbers)), np.uint64)
    safe = np.ones(len(numbers), bool)
    for position in range(size):
        throw = numbers // len(faces) ** position % len(faces)
        bits |= WIPES * (safe & (busts[throw] > 1))
        total += points[throw]
        safe &= busts[throw] == 0
        bits |= np.uint64(1) << total * safe
    return np.array(bits)
