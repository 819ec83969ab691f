"""Head to head: of the wins that went to either of two players at a table, how many each took."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard.analysis.statistics.intervals import ERROR_RATE, Floats, Integers, win_rate_interval

CELLS = 1 << 23
FEWEST_PILES, MOST_PILES = 30, 1_024


@dataclass(frozen=True)
class Meetings:
    """Sums for each two players that have sat together. With two seats, for each pairing."""

    first: Integers
    second: Integers
    games: Integers
    contested: Floats
    """The points that went to either. With two seats, one a game."""
    points: Floats
    """Those that went to `first`."""
    variance: Floats
    units: Integers

    @property
    def rate(self) -> Floats:
        """The share that went to `first`; a half where neither has ever won."""
        rates = np.full(len(self.points), 0.5)
        np.divide(self.points, self.contested, out=rates, where=self.contested > 0)
        return rates

    def interval(self, error_rate: float = ERROR_RATE) -> tuple[Floats, Floats]:
        """The two ends for `rate`."""
        low, high = win_rate_interval(
            self.points, self.contested, self.variance, self.units, error_rate
        )
        return np.where(self.contested > 0, low, 0), np.where(self.contested > 0, high, 1)


def across_lineups(
    lineups: Integers, games: Integers, end: int, pieces: Iterable[tuple[int, int, NDArray[Any]]]
) -> Meetings:
    """The meetings at tables of more than two, where a pair sits in many line-ups.

    Each piece is a line-up, a first unit, and points by place and unit. Those line-ups share their
    luck, so units below `end` are dealt into piles, which are independent and keep memory flat.
    """
    one, other = np.nonzero(~np.eye(lineups.shape[1], dtype=bool))
    own, theirs, size = lineups[:, one], lineups[:, other], int(lineups.max(initial=0)) + 1
    pairs, slots = np.unique(
        np.minimum(own, theirs) * size + np.maximum(own, theirs), return_inverse=True
    )
    slots, sides = slots.reshape(own.shape), (own > theirs).astype(np.intp)
    # A player that holds several seats counts as one, with the mean of their points.
    copies = (lineups[:, :, None] == lineups[:, None, :]).sum(axis=2)
    weights = 1 / (copies[:, one] * copies[:, other])
    count = min(max(CELLS // max(len(pairs), 1), FEWEST_PILES), MOST_PILES, max(end, 1))
    piles, reached = np.zeros((len(pairs), 2, count)), np.zeros((len(pairs), count), bool)
    for lineup, start, points in pieces:
        pile = np.arange(start, start + points.shape[1]) % count
        sums = np.array([np.bincount(pile, row, count) for row in points])
        np.add.at(piles, (slots[lineup], sides[lineup]), sums[one] * weights[lineup, :, None])
        reached[slots[lineup]] |= np.bincount(pile, minlength=count) > 0
    together = np.bincount(slots.ravel(), (weights * games[:, None]).ravel(), len(pairs)) / 2
    first, second = np.divmod(pairs, size)
    apart = first != second
    won, either, units = piles[apart, 0], piles[apart].sum(axis=1), reached[apart].sum(axis=1)
    points, contested = won.sum(axis=1), either.sum(axis=1)
    rate = points / np.where(contested > 0, contested, 1)
    variance = ((won - rate[:, None] * either) ** 2).sum(axis=1) * units / np.maximum(units - 1, 1)
    met = together[apart].round().astype(np.int64)
    return Meetings(first[apart], second[apart], met, contested, points, variance, units)
