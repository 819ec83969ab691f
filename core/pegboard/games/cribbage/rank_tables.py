"""What ranks count in the show, whatever the suits, as tables that are worked out on import.

Up to four ranks are *packed* into one number, four bits each and in any order. 0 is no card.
"""

from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.games.cribbage.cards import FIFTEEN, HIGHEST_VALUE, KEPT, RANKS, SHORTEST_RUN, SUITS

Table = NDArray[Any]

NIBBLE = 4
NIBBLE_MASK = 0xF
PACKED_MASK = (1 << NIBBLE * KEPT) - 1

_RANKS = np.arange(1, len(RANKS) + 1)
_PLACES = 1 << NIBBLE * np.arange(KEPT)
_SETS = np.array(list(combinations_with_replacement(range(len(RANKS) + 1), KEPT)))
_COPIES = (_SETS.T[:, None] == _RANKS[:, None]).sum(axis=0, dtype=np.uint8)
"""By rank and set, how many cards of the set have the rank."""


def _set_numbers() -> Table:
    numbers = np.zeros(PACKED_MASK + 1, np.uint16)
    for places in permutations(_PLACES):
        numbers[_SETS @ places] = np.arange(len(_SETS))
    return numbers


def _fifteens() -> Table:
    """By fifth rank and set, like `_pairs` and `_runs`."""
    sums = np.zeros((1, len(_SETS)), np.int8)
    for values in np.minimum(_SETS.T, HIGHEST_VALUE).astype(np.int8):
        sums = np.concatenate([sums, sums + values])
    short = FIFTEEN - np.minimum(_RANKS, HIGHEST_VALUE).astype(np.int8)
    made = (sums == FIFTEEN)[:, None] | (sums[:, None] == short[:, None])
    return np.asarray(2 * made.sum(axis=0, dtype=np.uint8))


def _pairs() -> Table:
    return np.asarray((_COPIES * (_COPIES - 1)).sum(axis=0, dtype=np.uint8) + 2 * _COPIES)


def _runs() -> Table:
    runs = copies = _COPIES[:, None] + np.eye(len(RANKS), dtype=np.uint8)[:, :, None]
    points = np.zeros_like(_COPIES)
    for length in range(2, KEPT + 2):
        runs = runs[:-1] * copies[length - 1 :]
        if length >= SHORTEST_RUN:
            found = runs.sum(axis=0, dtype=np.uint8)
            points = np.where(found, length * found, points)
    return np.asarray(points)


def _points() -> Table:
    points = np.zeros((len(_SETS), NIBBLE_MASK + 1), np.int8)
    points[:, _RANKS] = (_fifteens() + _pairs() + _runs()).T
    return points


def _totals() -> Table:
    left = len(SUITS) - _COPIES.T.astype(np.int32)
    totals = (left * POINTS[:, _RANKS]).sum(axis=1, dtype=np.int32)
    for missing in range(1, KEPT - 1):
        short = (_SETS == 0).sum(axis=1) == missing
        one_more = SET_NUMBERS[(_SETS[short] @ _PLACES)[:, None] + _RANKS]
        # Any of the cards to come could have been the one added first.
        totals[short] = (left[short] * totals[one_more]).sum(axis=1) // (missing + 1)
    return np.asarray(totals)


SET_NUMBERS = _set_numbers()
"""For packed ranks, the number of their set."""
POINTS = _points()
"""For a set of four ranks and a fifth rank, the fifteens, pairs and runs."""
TOTALS = _totals()
"""For a set of two to four cards, the sum of those points over every way to make it up to five."""
