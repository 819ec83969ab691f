"""Exclusion: reckon only with hands that the opponent can hold."""

from typing import Any

import pegboard
from pegboard.games.cribbage import (
    GO,
    KEPT,
    NO_CARD,
    card_suit,
    rank_points,
    rank_value,
)
from pegboard_strategies.cribbage.common.rank_sets import (
    SLOT_BITS,
    emptied,
    hand_of,
    size_of,
    slot,
    stock_size,
)
from pegboard_strategies.cribbage.common.terms import DEALER, MOST_COUNT, RANKS, Record
from pegboard_strategies.cribbage.common.unseen import stock_of, stock_of_suit, unseen_in
from pegboard_strategies.cribbage.principles.look_ahead import TRUE_MODEL, play_out_all
from pegboard_strategies.cribbage.principles.position import Belief, Position, is_option
from pegboard_strategies.cribbage.principles.tables import OPPONENT, OWN, Lookups

END_GAME = 20
"""An opponent who needs more holes than this hardly ever goes out by pegging and hand."""


@pegboard.kernel
def exclusion(row: Record) -> int:
    """The stock of cards that the opponent's unplayed cards can come from."""
    unseen = unseen_in(row)
    stock = exclude_seen_cards(unseen)
    stock = narrowed(row, stock, exclude_after_goes(row, stock))
    return narrowed(row, stock, exclude_outside_flush(row, unseen, stock))


@pegboard.kernel
def narrowed(row: Record, stock: int, fewer: int) -> int:
    """`fewer`, unless it leaves no hand that the opponent could hold."""
    holds = KEPT - size_of(hand_of(row.opponent_played))
    return fewer if stock_size(fewer) >= holds else stock


@pegboard.kernel
def exclude_seen_cards(unseen: int) -> int:
    """Our own cards, our discards, the starter and what the opponent has played are not held."""
    return stock_of(unseen)


@pegboard.kernel
def exclude_after_goes(row: Record, stock: int) -> int:
    """A go rules out every card that would have fitted."""
    for move in range(len(row.history)):
        if row.history[move] == GO and not row.history_mine[move]:
            for rank in range(1, RANKS + 1):
                if row.history_count[move] + rank_value(rank) <= MOST_COUNT:
                    stock = emptied(stock, rank)
    return stock


@pegboard.kernel
def exclude_outside_flush(row: Record, unseen: int, stock: int) -> int:
    """After three cards of one suit, the fourth is one of the unseen cards of that suit."""
    first, second, third = row.opponent_played[0], row.opponent_played[1], row.opponent_played[2]
    if third == NO_CARD or not card_suit(first) == card_suit(second) == card_suit(third):
        return stock
    suited = stock_of_suit(unseen, card_suit(first))
    for rank in range(1, RANKS + 1):
        if not slot(stock, rank):
            suited = emptied(suited, rank)
    return suited


@pegboard.kernel
def exclude_lost_hands(lookups: Lookups, position: Position, belief: Belief) -> Belief:
    """In an end game, leave out the hands with which the opponent wins whichever card we play."""
    if position.opponent_need > END_GAME:
        return belief
    doubtful = 0  # the hands before this place are those that some card survives
    for index in range(KEPT):
        if is_option(lookups.moves, position, index):
            first = doubtful
            pegs = play_out_all(lookups, position, index, belief[first:], TRUE_MODEL)
            for at in range(first, len(belief)):
                own, opponent = pegs[at - first, OWN], pegs[at - first, OPPONENT]
                if not _opponent_wins(position, belief[at].hand, own, opponent):
                    _swap(belief[doubtful], belief[at])
                    doubtful += 1
    return belief[:doubtful] if doubtful else belief


@pegboard.kernel
def _opponent_wins(position: Position, theirs: int, own: int, opponent: int) -> bool:
    """Whether it pegs out, or counts out with its hand before we do."""
    if opponent >= position.opponent_need:
        return True
    counted_first = 0 if position.role == DEALER else position.hand_count
    if own + counted_first >= position.need or not position.starter:
        return False
    return opponent + opposing_count(position, theirs) >= position.opponent_need


@pegboard.kernel
def opposing_count(position: Position, theirs: int) -> int:
    """The fifteens, pairs and runs of an opponent who has the hand `theirs` left."""
    kept = theirs << SLOT_BITS * size_of(position.opponent_played) | position.opponent_played
    return rank_points(slot(kept, 0), slot(kept, 1), slot(kept, 2), slot(kept, 3), position.starter)


@pegboard.kernel
def _swap(first: Any, second: Any) -> None:
    first.hand, second.hand = second.hand, first.hand
    first.kept, second.kept = second.kept, first.kept
    first.left, second.left = second.left, first.left
    first.place, second.place = second.place, first.place
    first.weight, second.weight = second.weight, first.weight
