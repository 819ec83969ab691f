"""Hands as ranks alone, numbered within each size in dictionary order."""

from itertools import combinations_with_replacement

import numpy as np

from pegboard.games.cribbage import cards
from pegboard.games.cribbage.cards import KEPT
from pegboard.games.cribbage.pegging.terms import MOVES, Array

HANDS = [list(combinations_with_replacement(range(1, MOVES), size)) for size in range(KEPT + 1)]
HANDS_OF = np.array([len(hands) for hands in HANDS])
"""How many hands there are of each size."""
KEEPS, MOST_LEFT = int(HANDS_OF[KEPT]), int(HANDS_OF[KEPT - 1])
KEEP_RANKS = np.array(HANDS[KEPT])
COPIES = (KEEP_RANKS[:, :, None] == np.arange(MOVES)).sum(axis=1)
"""How many cards of each rank each keep has."""
FIRST_FROM = np.array(
    [[sum(hand < (rank,) for hand in hands) for rank in range(MOVES + 1)] for hands in HANDS]
)
"""By size and rank, the first hand with no lower card. All the later ones have none either."""


def _neighbours() -> tuple[Array, Array]:
    plus = np.zeros((KEPT, MOVES, MOST_LEFT), np.uint16)
    minus = np.full((KEPT + 1, KEEPS, MOVES), -1, np.int16)
    for size in range(KEPT):
        numbers = {hand: number for number, hand in enumerate(HANDS[size])}
        for number, hand in enumerate(HANDS[size + 1]):
            for place, rank in enumerate(hand):
                left = numbers[hand[:place] + hand[place + 1 :]]
                plus[size, rank, left], minus[size + 1, number, rank] = number, left
    return plus, minus


PLUS, MINUS = _neighbours()
"""PLUS[size, rank, hand] has one more card. MINUS[size, hand, rank] has one fewer, or is -1."""


def ranks_of(codes: Array) -> Array:
    """The rank of each card code, and 0 for padding."""
    return codes.astype(np.int64) // len(cards.SUITS) + 1


def number_of(codes: Array) -> Array:
    """The number of each row's hand. A row is up to four card codes, and then any padding."""
    hands = np.zeros(len(codes), np.int64)
    for size, column in enumerate(codes[:, :KEPT].T):
        held = column >= 0
        hands[held] = PLUS[size, ranks_of(column[held]), hands[held]]
    return hands


def spell_ranks(ranks: tuple[int, ...] | list[int]) -> str:
    """Ranks as they are typed, and goes: "K Q 5 go"."""
    return " ".join(cards.RANKS[rank - 1] if rank else "go" for rank in ranks)
