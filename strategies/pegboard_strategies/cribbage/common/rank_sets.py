"""Hands as sets of ranks, packed into integers, and the 1,820 sets that can be kept.

A *hand* has four slots of four bits, each a rank or 0. A *stock* has four bits for each rank: how
many cards of it there are.
"""

import math
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import KEPT, card_rank
from pegboard_strategies.cribbage.common.terms import RANKS, SUITS, Codes

SLOT_BITS = 4
SLOT_MASK = 0xF
SETS_OF = np.array([math.comb(RANKS + size - 1, size) for size in range(KEPT + 1)])
"""The number of rank sets of each size."""
PAIRS, KEEPS = int(SETS_OF[2]), int(SETS_OF[KEPT])
FULL_STOCK = sum(SUITS << SLOT_BITS * rank for rank in range(1, RANKS + 1))
BINOMIALS = np.array([[math.comb(n, k) for k in range(KEPT + 1)] for n in range(RANKS + KEPT)])


@pegboard.kernel
def slot(packed: int, index: int) -> int:
    """The rank in a slot of a hand, or the number of a rank in a stock."""
    return packed >> SLOT_BITS * index & SLOT_MASK


@pegboard.kernel
def emptied(packed: int, index: int) -> int:
    """A hand without the card in one slot, or a stock without one rank."""
    return packed & ~(SLOT_MASK << SLOT_BITS * index)


@pegboard.kernel
def one_of(rank: int) -> int:
    """The stock that has one card."""
    return 1 << SLOT_BITS * rank


@pegboard.kernel
def hand_of(cards: Codes) -> int:
    """The hand of the first four of `cards`, each in the slot of its place."""
    hand = 0
    for place in range(KEPT):
        if cards[place] >= 0:
            hand |= card_rank(cards[place]) << SLOT_BITS * place
    return hand


@pegboard.kernel
def size_of(hand: int) -> int:
    """How many cards a hand has."""
    size = 0
    for index in range(KEPT):
        size += slot(hand, index) > 0
    return size


@pegboard.kernel
def copies(hand: int, rank: int) -> int:
    """How many cards of a hand have `rank`."""
    found = 0
    for index in range(KEPT):
        found += slot(hand, index) == rank
    return found


@pegboard.kernel
def stock_size(stock: int) -> int:
    """How many cards a stock has."""
    size = 0
    for rank in range(1, RANKS + 1):
        size += slot(stock, rank)
    return size


@pegboard.kernel
def set_index(hand: int) -> int:
    """A hand's number among the rank sets of its size, in dictionary order, whatever its slots."""
    later = 0
    for place in range(KEPT):
        rank, higher = slot(hand, place), 0
        for other in range(KEPT):
            higher += slot(hand, other) > rank - (other < place)
        if rank:
            later += BINOMIALS[RANKS - rank + higher, higher + 1]
    return int(SETS_OF[size_of(hand)]) - 1 - later


def all_hands(size: int) -> NDArray[np.int64]:
    """Every rank set of `size` cards as a hand with rising slots, in the order of `set_index`."""
    sets = combinations_with_replacement(range(1, RANKS + 1), size)
    return np.array([sum(rank << SLOT_BITS * at for at, rank in enumerate(s)) for s in sets])


def slots_of(hands: Codes) -> Codes:
    """The four slots of each hand."""
    return np.asarray(hands[:, None] >> SLOT_BITS * np.arange(KEPT) & SLOT_MASK)


def repeats_in(hands: Codes) -> tuple[Codes, Codes]:
    """For each hand: by slot, the earlier slots of that rank; and the orders of equal ranks."""
    ranks = slots_of(hands)
    alike = (ranks[:, :, None] == ranks[:, None, :]) & (ranks[:, :, None] > 0)
    repeats = np.tril(alike, -1).sum(axis=-1)
    return (repeats << SLOT_BITS * np.arange(KEPT)).sum(axis=-1), (repeats + 1).prod(axis=-1)


@pegboard.kernel(inline="always")
def ways_to_draw(hand: int, repeats: int, stock: int) -> int:
    """In how many ways `stock` can fill a hand's slots. Each holding comes once for each order."""
    ways, stock = 1, stock | one_of(0)  # there is one way to fill an empty slot
    for index in range(KEPT):
        ways *= slot(stock, slot(hand, index)) - slot(repeats, index)
    return ways
