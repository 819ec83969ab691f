"""What the last two cards of the play peg."""

import numpy as np

from pegboard.games.cribbage.pegging.terms import (
    DEALER,
    FINISH,
    LAST_CARDS,
    MOVES,
    PASS,
    PONE,
    RANKS,
    ROLES,
    Array,
    Arrays,
)

DIFFERENCE = (-1, 1)
"""What a point of pone's and one of the dealer's are worth to the dealer, in the pegging game."""


def play_out(situations: Arrays, at: Array, ranks: Array, worth: tuple[int, int]) -> Array:
    """The dealer's payoff from each ending, given its two `ranks` along the first axis.

    Where each role holds one, pone's is the first. Where one holds both, it prefers the first.
    """
    held, (first, second) = situations["held"][at], ranks
    owners = held[..., PONE] == 0, held[..., DEALER] > 0
    payoffs, signed = np.zeros(at.shape, np.int8), np.array(worth, np.int8)
    while (at != FINISH).any():
        turn, highest = situations["turn"][at], situations["highest"][at]
        plays_first = (owners[0] == turn) & (first <= highest)
        plays_second = (owners[1] == turn) & (second <= highest) & ~plays_first
        move = np.select([plays_first, plays_second], [first, second], PASS)
        first, second = np.where(plays_first, MOVES, first), np.where(plays_second, MOVES, second)
        points = situations["points"][at, move]
        payoffs += abs(points) * signed[turn ^ (points < 0)]
        at = situations["leads_to"][at, move]
    return payoffs


def tabulate_endings(situations: Arrays, worth: tuple[int, int] = DIFFERENCE) -> Array:
    """By role, ending, the other's rank and its own, each from 0: that role's payoff.

    A player who holds both cards plays them in the better order.
    """
    held = situations["held"]
    (endings,) = np.nonzero(held.sum(axis=1) == LAST_CARDS)
    at, *ranks = np.meshgrid(endings, *[np.arange(1, MOVES, dtype=np.uint8)] * 2, indexing="ij")
    dealers = np.zeros((len(held), RANKS, RANKS), np.int8)
    dealers[endings] = play_out(situations, at, np.array(ranks), worth)
    for role, better in zip(ROLES, (np.minimum, np.maximum), strict=True):
        alone = held[:, role] == LAST_CARDS
        dealers[alone] = better(dealers[alone], dealers[alone].swapaxes(1, 2))
    return np.array([-dealers.swapaxes(1, 2), dealers])
