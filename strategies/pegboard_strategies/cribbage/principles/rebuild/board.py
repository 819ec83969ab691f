"""The aim that serves best at each pair of scores, by backward induction over recorded deals.

A table of values is indexed by the holes that we need and the holes that the opponent needs, with
0 for a side that is out. The parts of a deal are taken as independent, and count in their order.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard_strategies.cribbage.common.terms import DEALER, PONE
from pegboard_strategies.cribbage.principles.board_position import AIM_BITS, BOARD
from pegboard_strategies.cribbage.principles.end_game import SKUNK_LINE
from pegboard_strategies.cribbage.principles.rebuild.deals import Deals
from pegboard_strategies.cribbage.principles.tables import (
    AIMS,
    MOST_COUNTED,
    MOST_PEGGED,
    OPTIMIZE,
    Learned,
)

Values = NDArray[np.float64]

MOST_IN_A_DEAL = 60
HIGHEST_HAND_TOLD_APART = 20
LONGEST_GAME = 20
"""In deals, which is how many sweeps the values need to settle."""
SKUNK = 0.05
"""What a skunk adds to a win of 1: enough to steer games that are already decided."""
DIGITS = 9
"""Values that agree this far are equal, whatever machine added them up."""
CHANCE_DIGITS = 4
CLEAR_GAIN = 2e-5
"""An aim must beat optimization by this much, so that hopeless positions keep to it."""
NEEDS = np.arange(BOARD + 1)
LEFT = np.maximum(NEEDS - np.arange(MOST_COUNTED + 1)[:, None], 0)
"""For each number of points and each need, the need that is left."""


class Chances(NamedTuple):
    """The distributions of one role's deal under one aim."""

    pegging: Values
    """Joint: ours, then the opponent's."""
    own_hand: Values
    opponent_hand: Values
    crib: Values


def learn_board(learned: Learned, deals_by_aim: Sequence[Deals]) -> Learned:
    """`learned` with the aims for each position, and the usual gains of a deal."""
    chances = [[_chances(deals, role) for deals in deals_by_aim] for role in (PONE, DEALER)]
    values = [_settled(np.full((BOARD + 1, BOARD + 1), 0.5))] * 2
    for _ in range(LONGEST_GAME):
        by_aim = [
            np.array([_deal(values[1 - role], role, each) for each in chances[role]])
            for role in (PONE, DEALER)
        ]
        values = [by_aim[role][OPTIMIZE] for role in (PONE, DEALER)]
    play_aims = [
        [
            _ranking(
                np.array(
                    [_deal(values[1 - role], role, each) for each in _in_play(chances[role], count)]
                )
            )
            for count in range(HIGHEST_HAND_TOLD_APART + 1)
        ]
        for role in (PONE, DEALER)
    ]
    usual = deals_by_aim[OPTIMIZE]
    whole = usual.own_pegging + usual.own_hand + usual.crib * (usual.role == DEALER)
    cribs = np.bincount(usual.crib, minlength=MOST_COUNTED + 1)
    return learned._replace(
        discard_aims=np.array([_ranking(each) for each in by_aim]),
        play_aims=np.array(play_aims),
        usual_pegs_at_least=_at_least(usual.own_pegging, usual.role, MOST_PEGGED),
        hand_at_least=_at_least(usual.own_hand, usual.role, MOST_COUNTED),
        deal_at_least=_at_least(whole, usual.role, MOST_IN_A_DEAL),
        winning=_winning([by_aim[OPTIMIZE] for by_aim in chances]),
        crib_counts=(cribs / cribs.sum()).astype(np.float32),
    )


def _winning(by_role: Sequence[Chances]) -> NDArray[np.float32]:
    """The values where a skunk adds nothing, which are chances."""
    values = [_settled(np.full((BOARD + 1, BOARD + 1), 0.5), 0)] * 2
    for _ in range(LONGEST_GAME):
        values = [_deal(values[1 - role], role, by_role[role], 0) for role in (PONE, DEALER)]
    return np.round(values, CHANCE_DIGITS).astype(np.float32)


def _chances(deals: Deals, role: int) -> Chances:
    own = Deals(*(column[deals.role == role] for column in deals))
    pegging = np.zeros((MOST_PEGGED + 1, MOST_PEGGED + 1))
    pegged = np.minimum([own.own_pegging, own.opponent_pegging], MOST_PEGGED)
    np.add.at(pegging, tuple(pegged), 1)
    counts = (np.bincount(column) for column in (own.own_hand, own.opponent_hand, own.crib))
    return Chances(*(np.asarray(each / len(own.role), np.float64) for each in (pegging, *counts)))


def _in_play(by_aim: Sequence[Chances], count: int) -> list[Chances]:
    """Once the cards are kept and cut, our hand is known and an aim changes only the pegging."""
    usual = by_aim[OPTIMIZE]._replace(own_hand=np.eye(count + 1)[count])
    return [usual._replace(pegging=each.pegging) for each in by_aim]


def _deal(after: Values, role: int, chances: Chances, skunk: float = SKUNK) -> Values:
    """The values before a deal, from those after it: the last count is undone first."""
    ours, theirs = 0, 1
    if role == DEALER:
        counts = [(ours, chances.crib), (ours, chances.own_hand), (theirs, chances.opponent_hand)]
    else:
        counts = [(theirs, chances.crib), (theirs, chances.opponent_hand), (ours, chances.own_hand)]
    for side, points in counts:
        scored = _scoring(after, points) if side == ours else _scoring(after.T, points).T
        after = _settled(scored, skunk)
    by_opponent_pegs = np.einsum("ab,aij->bij", chances.pegging, after[LEFT[: MOST_PEGGED + 1]])
    before = [values[:, LEFT[pegged]] for pegged, values in enumerate(by_opponent_pegs)]
    return _settled(np.sum(before, axis=0), skunk)


def _scoring(after: Values, points: Values) -> Values:
    """The values before the side on the first axis scores by the distribution `points`."""
    return np.asarray(np.einsum("k,kij->ij", points, after[LEFT[: len(points)]]))


def _settled(values: Values, skunk: float = SKUNK) -> Values:
    skunked = skunk * (NEEDS > SKUNK_LINE)
    values[0, :], values[:, 0] = 1 + skunked, -skunked
    values[0, 0] = 0.5  # both would peg out, and either may be first
    return values


def _ranking(by_aim: Values) -> NDArray[np.uint8]:
    handicap = CLEAR_GAIN * (np.arange(AIMS) != OPTIMIZE)
    order = np.argsort(handicap[:, None, None] - by_aim.round(DIGITS), axis=0, kind="stable")
    return np.asarray(sum(order[place] << AIM_BITS * place for place in range(AIMS)), np.uint8)


def _at_least(
    points: NDArray[np.int64], roles: NDArray[np.int64], most: int
) -> NDArray[np.float32]:
    reached = points[:, None] >= np.arange(most + 1)
    return np.array([reached[roles == role].mean(axis=0) for role in (PONE, DEALER)], np.float32)
