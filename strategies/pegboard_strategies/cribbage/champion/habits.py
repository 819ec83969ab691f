"""How a player picks a card without searching: our own later cards, and the opponent's."""

from typing import NamedTuple

import numpy as np

import pegboard
from pegboard_strategies.cribbage.champion.terms import OUTLOOK_UNIT, PASS
from pegboard_strategies.cribbage.common.terms import Floats, Record

SLIP = 0.01
"""The share of moves put down to chance, so that no choice rules a hand out."""


class Stance(NamedTuple):
    """What a point is worth to a player, and what one for the other side costs."""

    own: float
    opponent: float


EVEN = Stance(1.0, 1.0)


@pegboard.kernel(inline="always")
def outlook_after(tables: Record, situation: int, hand: int, rank: int) -> Record:
    """What each side goes on to peg once `rank` has been played from `hand`."""
    return tables.outlooks[tables.moves[situation, rank].outlooks + tables.hands[hand].minus[rank]]


@pegboard.kernel(inline="always")
def worth(tables: Record, situation: int, hand: int, rank: int, stance: Stance) -> float:
    """What playing `rank` gains, now and in the rest of the play."""
    outlook = outlook_after(tables, situation, hand, rank)
    own = tables.moves[situation, rank].points + OUTLOOK_UNIT * outlook.own
    return float(stance.own * own - stance.opponent * OUTLOOK_UNIT * outlook.opponent)


@pegboard.kernel
def best_move(tables: Record, situation: int, hand: int, stance: Stance) -> int:
    """The move of the greatest worth."""
    best, most, highest = PASS, -np.inf, tables.situations[situation].highest
    # Running over the padding too gives every hand of a size the same branches to predict.
    for place in range(tables.hands[hand].size):
        rank = tables.hands[hand].distinct[place]
        gain = worth(tables, situation, hand, rank, stance)
        best = rank if (rank <= highest) & (gain > most) else best
        most = max(most, gain)
    return best


@pegboard.kernel(inline="always")
def odds_of(tables: Record, situation: int, hand: int, rank: int, style: Record) -> float:
    """How readily a player of `style` plays `rank`: 0 if it does not fit."""
    move, outlook = tables.moves[situation, rank], outlook_after(tables, situation, hand, rank)
    at_once = style.by_points[np.uint8(move.points)] * style.by_risk[move.risk]
    later = style.by_own[outlook.own] * style.by_opponent[outlook.opponent]
    return float(at_once * later * style.by_liking[np.uint8(outlook.liking)])


@pegboard.kernel(inline="always")
def list_odds(tables: Record, situation: int, hand: int, style: Record, odds: Floats) -> float:
    """Fill `odds` for the hand's distinct ranks, and return their sum."""
    total = 0.0
    for place in range(tables.hands[hand].size):
        odds[place] = odds_of(tables, situation, hand, tables.hands[hand].distinct[place], style)
        total += odds[place]
    return total


@pegboard.kernel(forceinline=True, error_model="numpy")
def chance_of_move(tables: Record, situation: int, hand: int, move: int, style: Record) -> float:
    """The chance that a player of `style` makes `move`, a pass or a card of `hand`."""
    ranks, highest = tables.hands[hand].distinct, tables.situations[situation].highest
    if move == PASS:
        return 1.0 if ranks[0] > highest else 0.0
    made, total, choices = 0.0, 0.0, 0
    for place in range(tables.hands[hand].size):
        odds = odds_of(tables, situation, hand, ranks[place], style)
        made, total = odds if ranks[place] == move else made, total + odds
        choices += ranks[place] <= highest
    return (1 - SLIP) * made / total + SLIP / choices
