"""Expectation: judge a discard by its mean over the starters and the cribs."""

import pegboard
from pegboard.games.cribbage import KEPT, card_rank, card_suit, mean_hand_points, rank_value
from pegboard_strategies.cribbage.common.rank_sets import SLOT_BITS, one_of, set_index, slot
from pegboard_strategies.cribbage.common.terms import RANKS, Codes, Floats

FIFTEEN = 15
SHORTEST_RUN = 3


@pegboard.kernel
def expectation(cards: Codes, crib_table: Floats) -> tuple[float, float]:
    """The mean hand and the mean crib, for four cards kept followed by two thrown."""
    thrown = card_rank(cards[KEPT]) << SLOT_BITS | card_rank(cards[KEPT + 1])
    return mean_hand_points(cards), float(crib_table[set_index(thrown)])


@pegboard.kernel
def without_expectation(cards: Codes) -> tuple[float, float]:
    """The points that the hand and the crib already hold, whatever is cut."""
    return float(certain_points(cards[:KEPT])), float(certain_points(cards[KEPT:]))


@pegboard.kernel
def certain_points(cards: Codes) -> int:
    """What two or four cards count with no starter."""
    points = stock = suited = 0
    for subset in range(1 << len(cards)):
        total = 0
        for place in range(len(cards)):
            total += rank_value(card_rank(cards[place])) * (subset >> place & 1)
        points += 2 * (total == FIFTEEN)
    for card in cards:
        points += 2 * slot(stock, card_rank(card))
        stock += one_of(card_rank(card))
        suited += card_suit(card) == card_suit(cards[0])
    length, runs = 0, 1
    for rank in range(1, RANKS + 2):
        if slot(stock, rank):
            length, runs = length + 1, runs * slot(stock, rank)
        else:
            points += length * runs * (length >= SHORTEST_RUN)
            length, runs = 0, 1
    return points + KEPT * (suited == KEPT)
