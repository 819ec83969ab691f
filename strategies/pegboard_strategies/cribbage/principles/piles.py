"""Every pile of the play as a state of one table, so that playing a card is a look-up.

Piles that score alike from here on are one state. State 0 is the empty pile. A *move* packs, from
the top: how much a plain player likes the card, its points, and the state that it leads to.
"""

import functools

import numpy as np
from numpy.typing import NDArray

import pegboard
from pegboard.games.cribbage import KEPT, peg_points, rank_value
from pegboard_strategies.cribbage.common.rank_sets import SLOT_BITS, SLOT_MASK, slot
from pegboard_strategies.cribbage.common.terms import MOST_COUNT, RANKS, SUITS

Moves = NDArray[np.int32]

EMPTY_PILE = 0
NO_MOVE = 0
LONGEST_RUN = 7
DOES_NOT_FIT = -1
STATE_BITS = 16
LIKING_SHIFT = STATE_BITS + SLOT_BITS
COUNT_BITS = 5


@pegboard.kernel
def points_of(move: int) -> int:
    """What a move scores, the go apart."""
    return move >> STATE_BITS & SLOT_MASK


@pegboard.kernel
def pile_after(move: int) -> int:
    """The pile that a move leaves, which is empty after 31."""
    return move & (1 << STATE_BITS) - 1


@pegboard.kernel(inline="always")
def plain_choice(moves: Moves, pile: int, hand: int) -> tuple[int, int]:
    """The move of a plain player, or NO_MOVE, and the slot that it comes from."""
    best = 0
    for index in range(KEPT):
        best = max(best, moves[np.uint64(pile), np.uint64(slot(hand, index))] * KEPT + index)
    return best >> 2, best & KEPT - 1


@functools.cache
def move_table() -> Moves:
    """For each pile and rank the move, or NO_MOVE where the card does not fit."""
    piles = newest = np.array([EMPTY_PILE])
    while len(newest):
        reached = _successors(newest)[0]
        newest = np.setdiff1d(reached[reached != DOES_NOT_FIT], piles)
        piles = np.concatenate([piles, newest])
    piles.sort()
    after, points = _successors(piles)
    states = np.searchsorted(piles, after)
    # The plain player takes the most points, then offers the fewest, then plays its lowest card.
    ranks, offered = np.indices(after.shape)[1], points.sum(axis=1)[states]
    liking = np.lexsort((-ranks, -offered, points), axis=1).argsort(axis=1) + 1
    moves = liking << LIKING_SHIFT | points << STATE_BITS | states
    return np.where(after == DOES_NOT_FIT, NO_MOVE, moves).astype(np.int32)


@pegboard.kernel
def _successors(piles: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For piles packed as ranks and count, the pile after each rank, and what the rank scores."""
    after = np.empty((len(piles), SLOT_MASK + 1), np.int64)
    points = np.empty((len(piles), SLOT_MASK + 1), np.int64)
    for at, pile in enumerate(piles):
        packed, count = pile >> COUNT_BITS, pile & (1 << COUNT_BITS) - 1
        for rank in range(SLOT_MASK + 1):
            total = count + rank_value(rank)
            after[at, rank], points[at, rank] = DOES_NOT_FIT, 0
            if 1 <= rank <= RANKS and total <= MOST_COUNT:
                live = _live_cards(packed << SLOT_BITS | rank, total)
                after[at, rank] = live << COUNT_BITS | total if total < MOST_COUNT else EMPTY_PILE
                points[at, rank] = peg_points(packed, count, rank)
    return after, points


@pegboard.kernel
def _live_cards(packed: int, count: int) -> int:
    """The top of a pile, as far down as a later card could still pair it or run with it."""
    top = slot(packed, 0)
    live = 1
    while live < SUITS - 1 and slot(packed, live) == top:
        live += 1
    seen, low, high = 1 << top, top, top
    for depth in range(1, LONGEST_RUN - 1):
        rank = slot(packed, depth)
        if rank == 0 or seen >> rank & 1:
            break
        seen, low, high = seen | 1 << rank, min(low, rank), max(high, rank)
        gaps = 0
        for between in range(low, high):
            gaps += 0 if seen >> between & 1 else rank_value(between)
        if high - low < LONGEST_RUN and count + gaps <= MOST_COUNT:
            live = depth + 1
    return packed & (1 << SLOT_BITS * live) - 1
