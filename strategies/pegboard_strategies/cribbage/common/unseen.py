"""The cards that a seat has not seen, as a set: one bit a card, in the slot of its rank."""

import pegboard
from pegboard_strategies.cribbage.common.rank_sets import FULL_STOCK, SLOT_BITS, SLOT_MASK
from pegboard_strategies.cribbage.common.terms import SUITS, Codes, Record, wide

ONE_SUIT = FULL_STOCK // SUITS
WHOLE_DECK = ONE_SUIT * SLOT_MASK


@pegboard.kernel
def without(unseen: int, cards: Codes) -> int:
    """`unseen` less some cards, which may be padded."""
    for card in cards:
        unseen &= ~(1 << SLOT_BITS + wide(card)) if card >= 0 else WHOLE_DECK
    return unseen


@pegboard.kernel
def unseen_in(row: Record) -> int:
    """All but the seat's own six cards, the starter, and what the opponent has played."""
    unseen = without(without(without(WHOLE_DECK, row.hand), row.played), row.discards)
    starter = 1 << SLOT_BITS + wide(row.starter) if row.starter >= 0 else 0
    return without(unseen, row.opponent_played) & ~starter


@pegboard.kernel
def is_unseen(unseen: int, rank: int, suit: int) -> bool:
    """Whether a card may still be anywhere."""
    return bool(unseen >> SLOT_BITS * rank + suit & 1)


@pegboard.kernel
def stock_of_suit(unseen: int, suit: int) -> int:
    """The unseen cards of one suit, as a stock."""
    return unseen >> suit & ONE_SUIT


@pegboard.kernel
def stock_of(unseen: int) -> int:
    """All the unseen cards, as a stock."""
    stock = 0
    for suit in range(SUITS):
        stock += stock_of_suit(unseen, suit)
    return stock
