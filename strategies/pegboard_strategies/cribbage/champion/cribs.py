"""What the crib will count, given our two cards, the starter and the cards that we have seen."""

import numpy as np

import pegboard
from pegboard.games.cribbage import card_rank, card_suit
from pegboard_strategies.cribbage.champion.hands import FIRST_PAIR, PAIRS, ways_to_hold
from pegboard_strategies.cribbage.common.terms import (
    CARDS,
    DEALT,
    FLUSH,
    JACK,
    MOVES,
    RANKS,
    SHOW_SCORES,
    SUITS,
    Codes,
    Floats,
    Record,
)

CRIB_FLUSH = FLUSH + 1
OTHER_CARDS = CARDS - DEALT - 1
EVERY_RANK = (1 << MOVES) - 2

UNSEEN = np.dtype(
    [
        ("cards", np.int64),
        ("of_rank", np.int64, (MOVES,)),
        ("of_suit", np.int64, (SUITS,)),
        ("rank_bits", np.int64, (SUITS,)),  # for each suit, a bit for each unseen rank
    ]
)
EXTRAS = np.dtype([("starters", np.float64), ("nobs", np.float64), ("flushes", np.float64)])
THROWS = np.dtype([("chance", np.float32, (PAIRS,)), ("of_each_jack", np.float32)])


@pegboard.kernel
def see_nothing(unseen: Record) -> None:
    """Start from the whole deck."""
    unseen.cards = CARDS
    for rank in range(MOVES):
        unseen.of_rank[rank] = SUITS
    for suit in range(SUITS):
        unseen.of_suit[suit], unseen.rank_bits[suit] = RANKS, EVERY_RANK


@pegboard.kernel
def see(unseen: Record, card: int) -> None:
    """Take a card, or padding, out of the unseen."""
    if card >= 0:
        unseen.cards -= 1
        unseen.of_rank[card_rank(card)] -= 1
        unseen.of_suit[card_suit(card)] -= 1
        unseen.rank_bits[card_suit(card)] &= ~(1 << card_rank(card))


@pegboard.kernel
def is_unseen(unseen: Record, rank: int, suit: int) -> bool:
    """Whether a card may still be anywhere."""
    return bool(unseen.rank_bits[suit] >> rank & 1)


@pegboard.kernel
def weigh_throws(tables: Record, role: int, of_rank: Codes, throws: Record) -> None:
    """Find how likely the player in `role` is to throw each pair of ranks."""
    total = jacks = 0.0
    for pair in range(PAIRS):
        hand = tables.hands[FIRST_PAIR + pair]
        weight = tables.throws[role, pair] * ways_to_hold(hand, of_rank)
        throws.chance[pair] = weight
        total += weight
        jacks += weight * ((hand.ranks[0] == JACK) + (hand.ranks[1] == JACK))
    for pair in range(PAIRS):
        throws.chance[pair] /= total
    throws.of_each_jack = jacks / total / max(of_rank[JACK], 1)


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
def add_starter(
    extras: Record, thrown: Codes, starter: int, unseen: Record, throws: Record
) -> None:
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
        left = unseen.of_suit[suit] - is_unseen(unseen, card_rank(starter), suit)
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
