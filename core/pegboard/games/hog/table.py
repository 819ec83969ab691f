"""A function's number of dice for each score and opponent's score."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard import Player
from pegboard.gamekit import Fault, NotTabulated, Probe
from pegboard.games.hog.rules import LARGEST_TABULATED_GOAL, Rules
from pegboard.games.hog.views import Throws, View

ASK = -1
"""In place of a number of dice. Below this are a `Probe`'s codes for where the player fails."""


class _TwoSeatView(View):
    __slots__ = ()

    @property
    def opponent_scores(self) -> tuple[int, ...]:
        return (self.opponent_score,)


class Tabulation(NamedTuple):
    """An axis of `dice` has length 1 if the function does not read that score."""

    dice: NDArray[np.int16]
    failures: dict[float, Fault]


def tabulate(player: Player, rules: Rules, seconds: float = math.inf) -> Tabulation:
    """Raises NotTabulated, or the player's own InvalidCombination."""
    if rules.goal > LARGEST_TABULATED_GOAL:
        raise NotTabulated(f"tables go up to a goal of {LARGEST_TABULATED_GOAL}")
    sizes, rest = {"score": rules.goal, "opponent_score": rules.goal}, (0,) * (rules.seats - 2)
    view, fields = (View, [*sizes, "opponent_scores"]) if rest else (_TwoSeatView, [*sizes])
    with Probe(player, Throws("dice", (), (), rules), view, fields) as probe:
        dice = probe.table(sizes, lambda at: probe.view(at + rest, probe.sitting, rules), seconds)
    return Tabulation(dice.astype(np.int16), probe.failures)
