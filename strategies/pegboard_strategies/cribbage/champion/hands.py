"""Hands as ranks alone. Each of the 2,380 of up to four cards has a number, the smallest first."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np

import pegboard
from pegboard.games.cribbage import NO_CARD, card_rank
from pegboard_strategies.cribbage.common.terms import (
    KEPT,
    MOVES,
    NO_RANK,
    RANKS,
    Codes,
    Record,
    Records,
    wide,
)

EMPTY = 0
FIRST = np.array([comb(RANKS + size - 1, RANKS) for size in range(KEPT + 2)])
"""The hands of `size` cards have the numbers from FIRST[size] up to FIRST[size + 1]."""
HANDS = int(FIRST[KEPT + 1])
FIRST_PAIR, FIRST_KEEP = int(FIRST[2]), int(FIRST[KEPT])
PAIRS, KEEPS = int(FIRST[3]) - FIRST_PAIR, HANDS - FIRST_KEEP
ANY_KEEP = KEEPS
"""In the tables of pegging, the row for a hand of which nothing is known."""

HAND = np.dtype(
    [
        ("plus", np.uint16, (MOVES,)),  # the hand with one more card of a rank
        ("minus", np.uint16, (NO_RANK + 1,)),  # and with one fewer; a pass leaves it as it is
        ("rank_bits", np.uint16),
        ("size", np.uint8),
        ("ranks", np.uint8, (KEPT,)),
        ("copy", np.uint8, (KEPT,)),  # 1 for the first card of its rank, 2 for the second
        ("distinct", np.uint8, (KEPT + 1,)),  # rising, then NO_RANK
    ],
    align=True,
)


def list_hands() -> Records:
    """A record for each hand, in the order of their numbers."""
    hands = [
        hand
        for size in range(KEPT + 1)
        for hand in combinations_with_replacement(range(1, RANKS + 1), size)
    ]
    numbers = {hand: number for number, hand in enumerate(hands)}
    records = np.zeros(HANDS, HAND)
    records["distinct"] = NO_RANK
    records["minus"] = np.arange(HANDS)[:, None]
    for number, hand in enumerate(hands):
        record, distinct = records[number], sorted(set(hand))
        record["size"], record["rank_bits"] = len(hand), sum(1 << rank for rank in distinct)
        record["distinct"][: len(distinct)] = distinct
        for place, rank in enumerate(hand):
            record["ranks"][place], record["copy"][place] = rank, hand[: place + 1].count(rank)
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
def ways_to_hold(hand: Record, unseen: Codes) -> float:
    """How many sets of cards make `hand`, given how many cards of each rank are unseen."""
    ways = orders = 1
    for place in range(hand.size):
        copy = wide(hand.copy[place])
        ways *= unseen[hand.ranks[place]] - copy + 1
        orders *= copy
    return ways / orders
