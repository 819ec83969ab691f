"""Hands as sets of ranks, packed into integers, and the 1,820 sets that can be kept.

A *hand* has four slots of four bits, each a rank or 0. A *stock* has four bits for each rank: how
many cards of it there are.
"""

import math
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import card_rank

RANKS = 13
SUITS = 4
KEPT = 4
DEALT = 6
SLOT_BITS = 4
SLOT_MASK = 0xF
RANK_SETS = math.comb(RANKS + KEPT - 1, KEPT)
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
def hand_of(cards: NDArray[Any]) -> int:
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
    """A hand's number among the rank sets of its size, whatever the order of its slots."""
    index = 0
    for place in range(KEPT):
        rank, lower = slot(hand, place), 0
        for other in range(KEPT):
            lower += 0 < slot(hand, other) < rank + (other < place)
        if rank:
            index += BINOMIALS[rank - 1 + lower, lower + 1]
    return index


def all_hands(size: int) -> NDArray[np.int64]:
    """Every rank set of `size` cards as a hand with rising slots, in the order of `set_index`."""
    sets = sorted(combinations_with_replacement(range(1, RANKS + 1), size), key=lambda s: s[::-1])
    return np.array([sum(rank << SLOT_BITS * at for at, rank in enumerate(s)) for s in sets])
