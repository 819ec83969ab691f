"""What the crib will count, given our two cards, the starter and the cards that we have seen."""

from collections.abc import Sequence

import numpy as np

import pegboard
from pegboard.games.cribbage import DEALT, card_rank, card_suit
from pegboard_strategies.cribbage.champion.hands import FIRST_PAIR, ways_to_hold
from pegboard_strategies.cribbage.champion.terms import FLUSH, SHOW_SCORES
from pegboard_strategies.cribbage.common.rank_sets import PAIRS, slot, stock_size
from pegboard_strategies.cribbage.common.terms import (
    CARDS,
    JACK,
    RANKS,
    SUITS,
    Codes,
    Floats,
    Record,
)
from pegboard_strategies.cribbage.common.unseen import is_unseen, stock_of_suit

CRIB_FLUSH = FLUSH + 1
OTHER_CARDS = CARDS - DEALT - 1

EXTRAS = np.dtype([("starters", np.float64), ("nobs", np.float64), ("flushes", np.float64)])
THROWS = np.dtype([("chance", np.float32, (PAIRS,)), ("of_each_jack", np.float32)])


def mean_crib(tables: Record, role: int, thrown: Sequence[int], kept: Sequence[int] = ()) -> float:
    """The mean crib when `role` throws two card codes, none of its own cards being left to draw."""
    unseen = np.setdiff1d(np.arange(CARDS), [*thrown, *kept])
    pairs = unseen[np.array(np.triu_indices(len(unseen), 1))]
    plus = tables["hands"]["plus"]
    ours, theirs = (plus[plus[0, a // SUITS + 1], b // SUITS + 1] for a, b in (thrown, pairs))
    starters = unseen[:, None]
    counts = tables["shows"][starters // SUITS + 1, tables["joined"][ours - FIRST_PAIR]]
    in_suit = [starters % SUITS == card % SUITS for card in (*thrown, *pairs)]
    jacks = [card // SUITS + 1 == JACK for card in (*thrown, *pairs)]
    points = counts[:, theirs - FIRST_PAIR] + sum(map(np.logical_and, in_suit, jacks))
    points += CRIB_FLUSH * (sum(in_suit) == len(in_suit))
    ranks = np.arange(RANKS + 1)
    elsewhere = SUITS - np.bincount(unseen // SUITS + 1, minlength=len(ranks))
    elsewhere = elsewhere + (starters // SUITS + 1 == ranks)
    readiness = tables["throws_without"][1 - role, ranks, elsewhere].prod(axis=1)
    readiness *= tables["throws"][1 - role]
    weights = readiness[:, theirs - FIRST_PAIR] * (starters != pairs[:, None]).all(axis=0)
    return float(np.average(points, axis=1, weights=weights).mean())


@pegboard.kernel
def weigh_throws(tables: Record, role: int, stock: int, shown: int, throws: Record) -> None:
    """Find how likely the player in `role` is to throw each pair of ranks from `stock`.

    The cards that are neither there nor `shown` by that player were not in the hand that it kept.
    """
    for pair in range(PAIRS):
        throws.chance[pair] = tables.throws[role, pair]
    for rank in range(1, RANKS + 1):
        elsewhere = SUITS - slot(stock, rank) - slot(shown, rank)
        if elsewhere:
            for pair in range(PAIRS):
                throws.chance[pair] *= tables.throws_without[role, rank, elsewhere, pair]
    total = jacks = 0.0
    for pair in range(PAIRS):
        hand = tables.hands[FIRST_PAIR + pair]
        weight = throws.chance[pair] * ways_to_hold(hand, stock)
        throws.chance[pair] = weight
        total += weight
        jacks += weight * ((hand.ranks[0] == JACK) + (hand.ranks[1] == JACK))
    for pair in range(PAIRS):
        throws.chance[pair] /= total
    throws.of_each_jack = jacks / total / max(slot(stock, JACK), 1)


@pegboard.kernel
def count_ranks(tables: Record, thrown: int, starter: int, throws: Record, counts: Floats) -> None:
    """Fill `counts` with the chance of each count of the crib's fifteens, pairs and runs."""
    for points in range(SHOW_SCORES):
        counts[points] = 0
    for pair in range(PAIRS):
        crib = tables.joined[thrown - FIRST_PAIR, pair]
        counts[tables.shows[starter, crib]] += throws.chance[pair]


@pegboard.kernel
def clear(extras: Record) -> None:
    """Start from no starter."""
    extras.starters = extras.nobs = extras.flushes = 0


@pegboard.kernel
def add_starter(extras: Record, thrown: Codes, starter: int, unseen: int, throws: Record) -> None:
    """Add to `extras` one starter, with its chances of bringing the crib nobs and a flush."""
    suit, suited = card_suit(starter), 0
    jack_unseen = card_rank(starter) != JACK and is_unseen(unseen, JACK, suit)
    nobs = np.float64(throws.of_each_jack) if jack_unseen else 0.0
    for card in thrown:
        if card_suit(card) == suit:
            suited += 1
            nobs += card_rank(card) == JACK
    extras.starters += 1
    extras.nobs += nobs
    if suited == len(thrown):
        left = stock_size(stock_of_suit(unseen, suit)) - is_unseen(unseen, card_rank(starter), suit)
        extras.flushes += left * (left - 1) / (OTHER_CARDS * (OTHER_CARDS - 1))


@pegboard.kernel
def count_crib(counts: Floats, extras: Record, cribs: Floats) -> None:
    """Fill `cribs` with the chance of each whole count, summed over the starters in `extras`."""
    flush = extras.flushes / extras.starters
    one_less = 0.0
    for points in range(SHOW_SCORES):
        cribs[points] = (extras.starters - extras.nobs) * counts[points] + extras.nobs * one_less
        one_less = counts[points]
    if flush > 0:
        for points in range(SHOW_SCORES - 1, -1, -1):
            flushed = cribs[points - CRIB_FLUSH] if points >= CRIB_FLUSH else 0.0
            cribs[points] += flush * (flushed - cribs[points])
