"""What a point in the play is worth to a player, who knows its own hand and not the other's."""

from typing import NamedTuple

import pegboard
from pegboard_strategies.cribbage.champion.board import CRIB_SCORES, POINT, Holes
from pegboard_strategies.cribbage.champion.habits import Stance
from pegboard_strategies.cribbage.champion.styles import LEANS
from pegboard_strategies.cribbage.champion.terms import GOAL
from pegboard_strategies.cribbage.common.terms import DEALER, Codes, Record

SPAN, WIDE_SPAN = 4, 8
USUAL_PEGGING = 2
LONG_SHOT, LONG_SHOT_SWING = 16, 0.01
"""A game is not decided while pegging so many points would turn it."""
HIGHEST_SHOW = 16
"""A better hand leans as this one does."""


class Prospect(NamedTuple):
    """One player's, with its own hole first."""

    role: int
    starter: int
    holes: Holes
    show: int


@pegboard.kernel
def stance_of(tables: Record, stakes: Record, at: Prospect) -> Stance:
    """What each side's first few points do to the player's chance, on average."""
    own, opponent = usual_pegging(at.holes)
    gain = _chance(tables, stakes, at, SPAN, opponent) - _chance(tables, stakes, at, 0, opponent)
    loss = _chance(tables, stakes, at, own, 0) - _chance(tables, stakes, at, own, SPAN)
    return Stance(max(gain, 0) / SPAN + POINT, max(loss, 0) / SPAN + POINT)


@pegboard.kernel
def swing_of(tables: Record, stakes: Record, at: Prospect) -> float:
    """The chance that hangs on a point, between the play going very well and very badly."""
    swing = _spread(tables, stakes, at, WIDE_SPAN) / (2 * WIDE_SPAN)
    if GOAL - max(at.holes.own, at.holes.opponent) > LONG_SHOT:
        return swing
    return max(swing, LONG_SHOT_SWING * _spread(tables, stakes, at, LONG_SHOT))


@pegboard.kernel
def _spread(tables: Record, stakes: Record, at: Prospect, points: int) -> float:
    return _chance(tables, stakes, at, points, 0) - _chance(tables, stakes, at, 0, points)


@pegboard.kernel
def find_leans(tables: Record, stakes: Record, ours: Prospect, leans: Codes) -> None:
    """For each count of the opponent's hand, which of LEANS its stance is nearest."""
    holes = Holes(ours.holes.opponent, ours.holes.own)
    for show in range(HIGHEST_SHOW + 1):
        stance = stance_of(tables, stakes, Prospect(1 - ours.role, ours.starter, holes, show))
        leans[show] = int(len(LEANS) * stance.own / (stance.own + stance.opponent))
    for show in range(HIGHEST_SHOW + 1, len(leans)):
        leans[show] = leans[HIGHEST_SHOW]


@pegboard.kernel
def usual_pegging(holes: Holes) -> tuple[int, int]:
    """What each side may be expected to peg, short of going out."""
    return min(USUAL_PEGGING, GOAL - 1 - holes.own), min(USUAL_PEGGING, GOAL - 1 - holes.opponent)


@pegboard.kernel(fastmath=True)
def _chance(tables: Record, stakes: Record, at: Prospect, pegged: int, conceded: int) -> float:
    own, opponent = at.holes.own + pegged, at.holes.opponent + conceded
    if max(own, opponent) >= GOAL:
        return 1.0 if own >= GOAL else 0.0
    pone, dealer = (opponent, own + at.show) if at.role == DEALER else (own + at.show, opponent)
    dealers = 0.0
    for points in range(CRIB_SCORES):
        after = tables.before_opposing_show[at.role, at.starter, pone, dealer + points]
        dealers += stakes.cribs[points] * after
    return dealers if at.role == DEALER else 1 - dealers
