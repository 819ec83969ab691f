"""Optimal play at a table where everyone has one turn, as in Evil Three.

Each player wants the largest share of the win, and knows that the others do. What matters to it is
how many seats come after it, the best score so far, and how many have that score.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.games.pig.exact.solver import TIE
from pegboard.games.pig.rules import Rules, horizon
from pegboard.games.pig.tabulate.survey import NEGLIGIBLE

Floats = NDArray[np.float64]


class Course(NamedTuple):
    """By turn total, for a player who may stop anywhere."""

    rolled: Floats
    """Its share if it rolls."""
    banks: Floats
    """The chance that it ends by holding, if it rolls."""
    held: Floats

    @property
    def rolls(self) -> NDArray[np.bool_]:
        """Whether rolling is better."""
        return self.rolled >= self.held * (1 + TIE)


class OneRound:
    """`leading[after, tied, best]` is the share of one of the `tied` players who have `best`."""

    def __init__(self, rules: Rules) -> None:
        self._chances = np.array(rules.ways) / len(rules.throws)
        self._seats, self.size = rules.seats, horizon(rules, 1, NEGLIGIBLE)
        self.leading = np.zeros((rules.seats + 1, rules.seats + 2, self.size))
        self.leading[0, 1:] = 1 / np.arange(1, rules.seats + 2)[:, None]
        self._hits = np.zeros(self.size + len(self._chances))
        """For each total, the chance that rolling on and on lands on it."""
        self._hits[0] = 1
        for total in range(self.size):
            self._hits[total : total + len(self._chances)] += self._hits[total] * self._chances
        self._courses: dict[tuple[int, float], Course] = {}
        for after in range(rules.seats - 1):
            for tied in range(1, rules.seats - after):
                self.leading[after + 1, tied] = self._survival(after, tied)

    def chances(self, after: int, best: int, tied: int, total: int) -> tuple[float, float]:
        """The share of the win after a roll and after a hold. `tied` earlier seats have `best`."""
        course = self._course(after, 0.0 if best else self.leading[after, tied + 1, 0])
        if total > best or not best:
            return course.rolled[total], course.held[total]
        level = self.leading[after, tied + 1, best]
        if total == best:
            return course.rolled[total], level
        values = np.pad(np.maximum(course.rolled, course.held), (0, len(self._chances)))
        values[best] = max(course.rolled[best], level)
        for short in range(best - 1, total - 1, -1):
            values[short] = self._chances @ values[short : short + len(self._chances)]
        return values[total], 0.0

    def opening(self) -> tuple[float, float]:
        """The shares of the first seat and of the second."""
        after, ends = self._seats - 1, np.zeros(self.size + len(self._chances))
        first = self._course(after, self.leading[after, 1, 0])
        ends[0] = 1
        for total in np.flatnonzero(first.rolls | (np.arange(self.size) == 0)):
            reached, ends[total] = ends[total], 0
            ends[total : total + len(self._chances)] += reached * self._chances
        ends[0] = 1 - ends.sum()
        scores = np.flatnonzero(ends[: self.size]).tolist()
        second = sum(ends[best] * self.chances(after - 1, best, 1, 0)[0] for best in scores)
        return float(first.rolled[0]), float(second)

    def _course(self, after: int, busted: float) -> Course:
        """The turn of a player who is ahead at any total, and gets `busted` for a bust."""
        if (after, busted) not in self._courses:
            held, reach = self.leading[after, 1], len(self._chances)
            values, banks = np.pad(held, (0, reach), "edge"), np.ones(self.size + reach)
            course = self._courses[after, busted] = Course(
                np.zeros(self.size), np.zeros(self.size), held
            )
            on_busting = (1 - self._chances.sum()) * busted
            for total in reversed(range(self.size)):
                course.rolled[total] = self._chances @ values[total : total + reach] + on_busting
                course.banks[total] = self._chances @ banks[total : total + reach]
                if course.rolled[total] >= held[total] * (1 + TIE):
                    values[total], banks[total] = course.rolled[total], course.banks[total]
        return self._courses[after, busted]

    def _survival(self, after: int, tied: int) -> Floats:
        """By the best score, a leader's share before a seat rolls that has `after` to follow."""
        course, reach = self._course(after, 0.0), len(self._chances)
        alone, level = self.leading[after, tied], self.leading[after, tied + 1]
        banks = np.pad(np.where(course.rolls, course.banks, 1), (0, reach), constant_values=1)
        hits, rolls_on = self._hits[: self.size], course.rolled >= level * (1 + TIE)
        joined, beaten = hits * ~rolls_on, hits * rolls_on * course.banks
        for short in range(1, reach):  # by a roll from that far below the best score to above it
            for gain in range(short + 1, reach):
                passing = banks[gain : self.size + gain - short]
                beaten[short:] += hits[:-short] * self._chances[gain] * passing
        shares: Floats = joined * level + (1 - joined - beaten) * alone
        shares[0] = (1 - self._course(after, level[0]).banks[0]) * level[0]
        return shares
