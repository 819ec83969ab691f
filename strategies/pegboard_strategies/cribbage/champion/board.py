"""Where the pegs stand, and the chance of winning once the show is counted."""

from typing import NamedTuple

import numpy as np

import pegboard
from pegboard_strategies.cribbage.champion.terms import GOAL
from pegboard_strategies.cribbage.common.terms import Floats, Record, Records, wide

WIDEST_LEAD = 60
CRIB_SCORES = 25
"""A crib of more than 24 is too rare to weigh."""
POINT = 1e-6
"""What a point is worth in itself, so that a game as good as decided is still played well."""

BANDS = np.array((0, 96, 107, 114, 118))
"""The first holes of stretches of the board, in each of which a player keeps much the same."""
BAND_OF = np.digitize(np.arange(GOAL), BANDS) - 1
STAGES = len(BANDS) ** 2


class Holes(NamedTuple):
    """The scores on a board of 121."""

    own: int
    opponent: int


@pegboard.kernel
def holes_of(row: Record, heeds_board: bool) -> Holes:
    """The position on a board of 121 that is most like the one in `row`."""
    if not heeds_board:
        return Holes(0, 0)
    own_need = wide(row.goal) - row.score
    opponent_need = wide(row.goal) - row.opponent_score
    if max(own_need, opponent_need) <= GOAL:
        return Holes(GOAL - own_need, GOAL - opponent_need)
    lead, nearer = opponent_need - own_need, min(own_need, opponent_need)
    if nearer <= GOAL - WIDEST_LEAD:
        return Holes(max(GOAL - own_need, 0), max(GOAL - opponent_need, 0))
    # Luck grows as the root of the distance to go, so a lead is worth that much less far away.
    lead = round(lead * np.sqrt(GOAL / (nearer + min(abs(lead), WIDEST_LEAD))))
    lead = max(-WIDEST_LEAD, min(lead, WIDEST_LEAD))
    return Holes(max(lead, 0), max(-lead, 0))


@pegboard.kernel
def stage_of(pone: int, dealer: int) -> int:
    """The number of the two roles' bands. It is 0 until either is near the goal."""
    return int(len(BANDS) * BAND_OF[max(pone, 0)] + BAND_OF[max(dealer, 0)])


@pegboard.kernel
def chances_before_deal(tables: Record, rows: Records) -> Floats:
    """For each row, the chance of winning when a deal is about to start at its scores."""
    chances = np.empty(len(rows))
    for index in range(len(rows)):
        own, opponent = holes_of(rows[index], True)
        # The table is for the end of the deal before, in which the roles were the other way round.
        if rows[index].is_dealer:
            chances[index] = 1 - tables.after_deal[own, opponent]
        else:
            chances[index] = tables.after_deal[opponent, own]
    return chances


@pegboard.kernel(fastmath={"contract"})
def add_over_cribs(window: Floats, chance: Floats, pone: int, dealer: int, cribs: Floats) -> None:
    """Add to `window` the dealer's `chance` from those holes on, weighted by each crib's count."""
    # A fixed innermost loop and unsigned indices let the compiler vectorize the loop across.
    for down in range(min(window.shape[0], GOAL - pone)):  # from there on pone has won
        hole = np.uint64(pone + down)
        for across in range(np.uint64(window.shape[1])):
            first, total = np.uint64(dealer) + across, np.float32(0)
            for points in range(CRIB_SCORES):
                total += cribs[points] * chance[hole, first + np.uint64(points)]
            window[down, across] += total
