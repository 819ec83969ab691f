"""A turn of the play, in the terms that the look-ahead uses."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import KEPT, NO_CARD, card_rank, hand_points
from pegboard_strategies.cribbage.common.rank_sets import hand_of, size_of, slot
from pegboard_strategies.cribbage.common.terms import DEALER, PONE, Record
from pegboard_strategies.cribbage.principles.expectation import certain_points
from pegboard_strategies.cribbage.principles.piles import EMPTY_PILE, NO_MOVE, Moves, pile_after

HOLDING = np.dtype(
    [
        ("hand", np.int32),
        ("kept", np.int16),
        ("left", np.uint16),
        ("place", np.uint16),
        ("weight", np.float64),
    ]
)
Belief = NDArray[Any]
"""What the opponent may hold: the `hand` left, the numbers of the sets `kept` and `left`, its
`place` among the completions, and a `weight`."""


class Position(NamedTuple):
    """What the seat to play knows."""

    role: int
    held: int
    pile: int
    need: int
    """Holes to the goal."""
    opponent_need: int
    opponent_played: int
    starter: int
    """Its rank, or 0 if it was not given."""
    hand_count: int
    """What the kept hand will count in the show."""


@pegboard.kernel
def position_of(row: Record, moves: Moves) -> Position:
    """Read a row of a batch."""
    pile = EMPTY_PILE
    for card in row.pile:
        if card != NO_CARD:
            pile = pile_after(moves[pile, card_rank(card)])
    held = hand_of(row.hand)
    holding = size_of(held)
    kept = np.empty(KEPT, np.int16)
    for place in range(KEPT):
        kept[place] = row.hand[place] if place < holding else row.played[place - holding]
    cut = row.starter != NO_CARD
    return Position(
        DEALER if row.is_dealer else PONE,
        held,
        pile,
        row.goal - row.score,
        row.goal - row.opponent_score,
        hand_of(row.opponent_played),
        card_rank(row.starter) if cut else 0,
        hand_points(kept, row.starter, False) if cut else certain_points(kept),
    )


@pegboard.kernel
def is_option(moves: Moves, position: Position, index: int) -> bool:
    """Whether slot `index` holds a card that fits, and is the first of its rank."""
    rank = slot(position.held, index)
    for earlier in range(index):
        if slot(position.held, earlier) == rank:
            return False
    return bool(moves[position.pile, rank] != NO_MOVE)
