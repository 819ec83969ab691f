"""Hands as ranks alone. Each of the 2,380 of up to four cards has a number, the smallest first."""

import numpy as np

import pegboard
from pegboard.games.cribbage import KEPT, NO_CARD, card_rank
from pegboard_strategies.cribbage.champion.terms import MOVES, NO_RANK
from pegboard_strategies.cribbage.common.rank_sets import (
    KEEPS,
    SETS_OF,
    all_hands,
    repeats_in,
    slots_of,
    ways_to_draw,
)
from pegboard_strategies.cribbage.common.terms import Codes, Record, Records

EMPTY = 0
FIRST = np.cumsum([0, *SETS_OF])
"""The hands of `size` cards have the numbers from FIRST[size] up to FIRST[size + 1]."""
HANDS = int(FIRST[KEPT + 1])
FIRST_PAIR, FIRST_KEEP = int(FIRST[2]), int(FIRST[KEPT])
ANY_KEEP = KEEPS
"""In the tables of pegging, the row for a hand of which nothing is known."""

HAND = np.dtype(
    [
        ("plus", np.uint16, (MOVES,)),  # the hand with one more card of a rank
        ("minus", np.uint16, (NO_RANK + 1,)),  # and with one fewer; a pass leaves it as it is
        ("slots", np.uint16),  # these three as `rank_sets` has them
        ("repeats", np.uint16),
        ("orders", np.uint8),
        ("size", np.uint8),
        ("ranks", np.uint8, (KEPT,)),
        ("distinct", np.uint8, (KEPT + 1,)),  # rising, then NO_RANK
    ],
    align=True,
)


def list_hands() -> Records:
    """A record for each hand, in the order of their numbers."""
    records = np.zeros(HANDS, HAND)
    records["slots"] = slots = np.concatenate([all_hands(size) for size in range(KEPT + 1)])
    records["ranks"], (records["repeats"], records["orders"]) = slots_of(slots), repeats_in(slots)
    hands = [tuple(filter(None, ranks)) for ranks in records["ranks"].tolist()]
    numbers = {hand: number for number, hand in enumerate(hands)}
    records["distinct"] = NO_RANK
    records["minus"] = np.arange(HANDS)[:, None]
    for number, hand in enumerate(hands):
        record, distinct = records[number], sorted(set(hand))
        record["size"], record["distinct"][: len(distinct)] = len(hand), distinct
        for place, rank in enumerate(hand):
            smaller = numbers[hand[:place] + hand[place + 1 :]]
            record["minus"][rank], records[smaller]["plus"][rank] = smaller, number
    return records


@pegboard.kernel
def hand_of(tables: Record, cards: Codes) -> int:
    """The number of the hand that up to four cards make."""
    hand = EMPTY
    for card in cards:
        if card != NO_CARD:
            hand = tables.hands[hand].plus[card_rank(card)]
    return hand


@pegboard.kernel(inline="always")
def ways_to_hold(hand: Record, stock: int) -> float:
    """How many sets of cards from `stock` make `hand`."""
    return float(ways_to_draw(hand.slots, hand.repeats, stock) / hand.orders)
