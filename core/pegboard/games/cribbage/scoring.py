"""What hands and plays score, as kernels over codes and ranks."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.games.cribbage.cards import (
    DEALT,
    FIFTEEN,
    HIGHEST_VALUE,
    JACK,
    KEPT,
    MOST_COUNT,
    RANKS,
    SHORTEST_RUN,
    SUITS,
    THROWN,
)
from pegboard.games.cribbage.rank_tables import (
    NIBBLE,
    NIBBLE_MASK,
    PACKED_MASK,
    POINTS,
    SET_NUMBERS,
    TOTALS,
)

Codes = NDArray[np.integer[Any]]

RANK_COUNT = len(RANKS)
SUIT_COUNT = len(SUITS)
SUIT_BITS = 2

SPLITS = np.array(
    [
        [*(place for place in range(DEALT) if place not in thrown), *thrown]
        for thrown in combinations(range(DEALT), THROWN)
    ]
)
"""The 15 ways to discard. Each row has the places of the four cards kept, then the two thrown."""
SPLITS.flags.writeable = False


@kernel
def card_rank(code: int) -> int:
    """A card's rank, 1 to 13."""
    return (code >> SUIT_BITS) + 1


@kernel
def card_suit(code: int) -> int:
    """A card's suit, 0 to 3 in the order CDHS."""
    return code & SUIT_COUNT - 1


@kernel
def rank_value(rank: int) -> int:
    """What a rank adds to the count."""
    return rank if rank < HIGHEST_VALUE else HIGHEST_VALUE


@kernel
def rank_points(first: int, second: int, third: int, fourth: int, fifth: int) -> int:
    """The fifteens, pairs and runs of five ranks, in any order."""
    packed = ((first << NIBBLE | second) << NIBBLE | third) << NIBBLE | fourth
    return np.int64(POINTS[SET_NUMBERS[packed & PACKED_MASK], fifth & NIBBLE_MASK])  # type: ignore[return-value]


@kernel(forceinline=True)
def _read_hand(hand: Codes) -> tuple[int, int, int]:
    """The number of four cards' rank set; a bit for each of their suits; and for their jacks'."""
    packed = suits = jacks = 0
    for place in range(KEPT):
        rank, suit = card_rank(hand[place]), 1 << card_suit(hand[place])
        packed, suits, jacks = packed << NIBBLE | rank, suits | suit, jacks | suit * (rank == JACK)
    return SET_NUMBERS[packed & PACKED_MASK], suits, jacks


@kernel(forceinline=True)
def hand_points(hand: Codes, starter: int, crib: bool) -> int:
    """What the first four cards of `hand` count in the show."""
    ranks, suits, jacks = _read_hand(hand)
    cut = 1 << card_suit(starter)
    points: int = POINTS[ranks, card_rank(starter) & NIBBLE_MASK] + (jacks & cut != 0)
    if suits == cut:
        return points + KEPT + 1
    return points + KEPT * (suits & suits - 1 == 0 and not crib)


@kernel(forceinline=True)
def mean_hand_points(cards: Codes) -> float:
    """The mean count of the first four of `cards`, over the starters that are not in `cards`."""
    ranks, suits, jacks = _read_hand(cards)
    starters, is_flush = RANK_COUNT * SUIT_COUNT - len(cards), suits & suits - 1 == 0
    total: int = TOTALS[ranks] + KEPT * starters * is_flush
    for place in range(KEPT, len(cards)):
        total -= POINTS[ranks, card_rank(cards[place]) & NIBBLE_MASK]
    if jacks or is_flush:  # a starter of their suit adds a point
        for suit in range(SUIT_COUNT):
            total += RANK_COUNT * ((jacks >> suit & 1) + (suits == 1 << suit))
        for card in cards:
            total -= (jacks >> card_suit(card) & 1) + (suits == 1 << card_suit(card))
    return total / starters


@kernel
def pack_ranks(pile: Codes) -> int:
    """The ranks of `pile` as one number. Playing `rank` makes it `16 * packed + rank`."""
    packed = 0
    for card in pile:
        if card >= 0:
            packed = packed << NIBBLE | card_rank(card)
    return packed


@kernel
def peg_points(packed: int, count: int, rank: int) -> int:
    """What `rank` scores on a packed pile that stands at `count`: 31 included, a go not."""
    count += rank_value(rank)
    points = 2 * ((count == FIFTEEN) | (count == MOST_COUNT))
    if packed & NIBBLE_MASK == rank:
        alike = 1
        while packed > 0 and packed & NIBBLE_MASK == rank:
            alike += 1
            packed >>= NIBBLE
        return points + alike * (alike - 1)
    seen, length, run = 1 << rank, 1, 0
    while packed > 0 and not seen >> (packed & NIBBLE_MASK) & 1:
        seen |= 1 << (packed & NIBBLE_MASK)
        length += 1
        packed >>= NIBBLE
        # Adding the lowest bit clears every bit only if they are all neighbours.
        if length >= SHORTEST_RUN and (seen + (seen & -seen)) & seen == 0:
            run = length
    return points + run
