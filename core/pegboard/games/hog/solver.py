"""Solving Hog between two sides, each following a table or playing its best.

A value is the chance of winning of the side about to throw. Scores only rise, so positions are
solved from the highest sum of the two scores down, all those with one sum at once.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard import InvalidCombination
from pegboard.games.hog.rules import BUST, LARGEST_TABULATED_GOAL, SIDES, Rules
from pegboard.games.hog.views import View

Floats = NDArray[np.float64]
Dice = NDArray[np.int16]
"""By score and opponent's score. Anything below 1 is a forfeit."""

FORFEIT = 0
TIE = 1e-13


def check_solvable(rules: Rules) -> None:
    """Refuse more than two seats, or a goal that is too high."""
    if rules.seats > Rules.seats:
        raise InvalidCombination(
            f"Hog is solved for two seats, not {rules.seats}. Use fixed(6) instead, and simulate."
        )
    if rules.goal > LARGEST_TABULATED_GOAL:
        raise InvalidCombination(
            f"Hog is solved up to a goal of {LARGEST_TABULATED_GOAL}, and this one is "
            f"{rules.goal}. Lower the goal, or use fixed(6) instead."
        )


class Contest:
    """Two sides under some rules, solved. One that is None plays its best."""

    def __init__(self, rules: Rules, first: Dice | None, second: Dice | None) -> None:
        check_solvable(rules)
        self.goal, self.gains = rules.goal, np.arange(SIDES * rules.dice + 1)
        self.scoring = np.zeros((rules.dice + 1, len(self.gains)))
        """By number of dice, the chance of each gain. The row for a FORFEIT has none."""
        die, safe = np.arange(SIDES + 1) > BUST, np.ones(1)
        for row in self.scoring[1:]:
            safe = np.convolve(safe, die / SIDES)
            row[: len(safe)] = safe
        self.busting = 1 - self.scoring.sum(axis=1)
        self.busting[FORFEIT] = 0
        self.values = np.zeros((2, self.goal, self.goal + len(self.gains)))
        """By side, score and opponent's score, which goes past the goal."""
        self.dice = np.zeros((2, self.goal, self.goal), np.int16)
        for score, other in reversed(list(self.diagonals())):
            self._solve(score, other, _moves(first, self.goal), _moves(second, self.goal))

    def diagonals(self) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """The pairs of scores that have each sum, lowest first."""
        for both in range(2 * self.goal - 1):
            score = np.arange(max(both - self.goal + 1, 0), min(both, self.goal - 1) + 1)
            yield score, both - score

    def chances(self, side: int, score: Any, other: Any) -> Floats:
        """A side's value for each number of dice, along the last axis."""
        after_a_bust = 1 - self.values[1 - side, other, score]
        busted: Floats = np.multiply.outer(after_a_bust, self.busting)
        return self._scored(side, score, other) + busted

    def opening(self) -> tuple[float, float]:
        """The first side's chance when it moves first, and when it moves second."""
        return float(self.values[0, 0, 0]), float(1 - self.values[1, 0, 0])

    def _scored(self, side: int, score: Any, other: Any) -> Floats:
        """For each number of dice, the chance of scoring now and going on to win."""
        after = self.values[1 - side, np.expand_dims(other, -1), np.add.outer(score, self.gains)]
        return np.asarray((1 - after) @ self.scoring.T)

    def _solve(self, score: Any, other: Any, first: Dice | None, second: Dice | None) -> None:
        """Busts hand the same scores back and forth, so both sides' throws are weighed together."""
        mine, theirs = self._scored(0, score, other), self._scored(1, other, score)
        busts, each = self.busting, np.arange(len(score))
        answered = (1 - busts - theirs)[:, None, :]
        pairs = (mine[:, :, None] + busts[:, None] * answered) / (1 - np.outer(busts, busts))
        replied = pairs.min(axis=2) if second is None else pairs[each, :, second[other, score]]
        self.dice[0, score, other] = own = _best(replied) if first is None else first[score, other]
        self.values[0, score, other] = value = replied[each, own]
        replies = theirs + np.outer(1 - value, busts)
        reply = _best(replies) if second is None else second[other, score]
        self.dice[1, other, score], self.values[1, other, score] = reply, replies[each, reply]


def _moves(dice: Dice | None, goal: int) -> Dice | None:
    return None if dice is None else np.broadcast_to(np.maximum(dice, FORFEIT), (goal, goal))


def _best(values: Floats) -> NDArray[Any]:
    """For each row, the fewest dice that do as well as any."""
    throws = values[:, 1:]
    return np.asarray(1 + (throws >= throws.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1))


class Solution:
    """Optimal play. `first` and `second` are its chances from each seat."""

    first: float
    second: float

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self.first, self.second = contest.opening()

    def dice(self, view: View) -> int:
        """How many to throw."""
        return int(self._contest.dice[0, view.score, view.opponent_score])

    def chances(self, view: View) -> dict[int, float]:
        """The chance of winning for each number of dice, with best play from then on."""
        chances = self._contest.chances(0, view.score, view.opponent_score)
        return dict(enumerate(chances[1:].tolist(), start=1))


@functools.lru_cache(maxsize=8)
def optimal_contest(rules: Rules) -> Contest:
    """Both sides at their best."""
    with pegboard.preparing():
        return Contest(rules, None, None)


@functools.lru_cache(maxsize=8)
def solve(rules: Rules) -> Solution:
    """Optimal play under `rules`. It is kept, so a strategy may call this on every move."""
    return Solution(optimal_contest(rules))
