"""What hands and plays score, as kernels over codes and ranks, and for cards as they are typed."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard import PegboardError, kernel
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
    Card,
    codes_of,
)
from pegboard.games.cribbage.notation import (
    Cards,
    fill_any_tens,
    parse_cards,
    read,
    read_exactly,
    read_show,
    settle,
)

Codes = NDArray[np.integer[Any]]

RANK_COUNT = len(RANKS)
SUIT_COUNT = len(SUITS)
NIBBLE = 4
NIBBLE_MASK = 0xF
LOW_BIT_OF_EACH_NIBBLE = 0x0111_1111_1111_1111

SPLITS = np.array(
    [
        [*(place for place in range(DEALT) if place not in thrown), *thrown]
        for thrown in combinations(range(DEALT), THROWN)
    ]
)
"""The 15 ways to discard. Each row has the places of the four cards kept, then the two thrown."""
SPLITS.flags.writeable = False


class Tally(NamedTuple):
    """Up to five ranks, in a form that makes adding one cheap. The first two are nibble arrays."""

    ways: int
    """For each sum from 0 to 15, how many subsets of the cards make it."""
    held: int
    """For each rank, how many cards have it."""
    pairs: int


@kernel
def card_rank(code: int) -> int:
    """A card's rank, 1 to 13."""
    return code // SUIT_COUNT + 1


@kernel
def card_suit(code: int) -> int:
    """A card's suit, 0 to 3 in the order CDHS."""
    return code % SUIT_COUNT


@kernel
def rank_value(rank: int) -> int:
    """What a rank adds to the count."""
    return min(rank, HIGHEST_VALUE)


@kernel
def _nibble(packed: int, index: int) -> int:
    return (packed >> (NIBBLE * index)) & NIBBLE_MASK


@kernel
def _with_rank(tally: Tally, rank: int) -> Tally:
    ways = tally.ways + (tally.ways << (NIBBLE * rank_value(rank)))
    return Tally(ways, tally.held + (1 << (NIBBLE * rank)), tally.pairs + _nibble(tally.held, rank))


@kernel
def _tally_of(first: int, second: int, third: int, fourth: int) -> Tally:
    empty = Tally(1, 0, 0)
    return _with_rank(_with_rank(_with_rank(_with_rank(empty, first), second), third), fourth)


@kernel
def _tally_of_hand(hand: Codes) -> Tally:
    return _tally_of(card_rank(hand[0]), card_rank(hand[1]), card_rank(hand[2]), card_rank(hand[3]))


@kernel
def _run_points(held: int) -> int:
    present = (held | held >> 1 | held >> 2) & LOW_BIT_OF_EACH_NIBBLE
    starts = present & present >> NIBBLE & present >> (2 * NIBBLE)
    if starts == 0:
        return 0
    # Five cards have room for only one stretch of three ranks or more.
    in_run = starts | starts << NIBBLE | starts << (2 * NIBBLE)
    length, copies = 0, 1
    while in_run:
        lowest = in_run & -in_run
        copies *= 1 + (held & lowest * 2 != 0) + (held & lowest * 3 == lowest * 3)
        length += 1
        in_run -= lowest
    return length * copies


@kernel
def _tally_points(tally: Tally) -> int:
    return 2 * _nibble(tally.ways, FIFTEEN) + 2 * tally.pairs + _run_points(tally.held)


@kernel
def _is_flush(hand: Codes) -> bool:
    return card_suit(hand[0]) == card_suit(hand[1]) == card_suit(hand[2]) == card_suit(hand[3])


@kernel
def rank_points(first: int, second: int, third: int, fourth: int, fifth: int) -> int:
    """The fifteens, pairs and runs of five ranks, in any order."""
    return _tally_points(_with_rank(_tally_of(first, second, third, fourth), fifth))


@kernel
def hand_points(hand: Codes, starter: int, crib: bool) -> int:
    """What the first four cards of `hand` count in the show."""
    points = _tally_points(_with_rank(_tally_of_hand(hand), card_rank(starter)))
    for place in range(KEPT):
        points += card_rank(hand[place]) == JACK and card_suit(hand[place]) == card_suit(starter)
    if _is_flush(hand) and card_suit(hand[0]) == card_suit(starter):
        return points + KEPT + 1
    return points + KEPT if _is_flush(hand) and not crib else points


@kernel
def mean_hand_points(cards: Codes) -> float:
    """The mean count of the first four of `cards`, over the starters that are not in `cards`."""
    ranks_seen = suits_seen = 0
    for card in cards:
        ranks_seen += 1 << (NIBBLE * card_rank(card))
        suits_seen += 1 << (NIBBLE * card_suit(card))
    starters = RANK_COUNT * SUIT_COUNT - len(cards)
    kept, total = _tally_of_hand(cards), 0
    for rank in range(1, RANK_COUNT + 1):
        total += (SUIT_COUNT - _nibble(ranks_seen, rank)) * _tally_points(_with_rank(kept, rank))
    for place in range(KEPT):
        if card_rank(cards[place]) == JACK:
            total += RANK_COUNT - _nibble(suits_seen, card_suit(cards[place]))
    if _is_flush(cards):
        total += KEPT * starters + RANK_COUNT - _nibble(suits_seen, card_suit(cards[0]))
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
    points = 2 if count in (FIFTEEN, MOST_COUNT) else 0
    if packed & NIBBLE_MASK == rank:
        alike = 1
        while packed & NIBBLE_MASK == rank:
            alike += 1
            packed >>= NIBBLE
        return points + alike * (alike - 1)
    seen, length, run = 1 << rank, 1, 0
    while packed and not seen >> (packed & NIBBLE_MASK) & 1:
        seen |= 1 << (packed & NIBBLE_MASK)
        length += 1
        packed >>= NIBBLE
        # Adding the lowest bit clears every bit only if they are all neighbours.
        if length >= SHORTEST_RUN and (seen + (seen & -seen)) & seen == 0:
            run = length
    return points + run


def score_hand(hand: Cards, starter: Cards, *, crib: bool = False) -> int:
    """What four cards count with the starter."""
    cards = _ready(hand, (starter,), (KEPT, 1))
    if not cards:
        hand, starter = fill_any_tens(lambda *texts: {score_hand(*texts, crib=crib)}, hand, starter)
    held, cut = (cards[:KEPT], cards[KEPT]) if cards else read_show(hand, starter)
    return hand_points(_codes(held), cut.code, bool(crib))


def score_play(pile: Cards) -> int:
    """What the last card of `pile` scores. The point for a go or the last card is left out."""
    cards = _ready(pile, ()) or parse_cards(*fill_any_tens(lambda text: {score_play(text)}, pile))
    count = sum(card.value for card in cards)
    if count > MOST_COUNT:
        raise PegboardError(
            f"the pile counts {count}, which is past 31. Give only the cards since the count was 0."
        )
    if not cards:
        return 0
    return peg_points(pack_ranks(_codes(cards[:-1])), count - cards[-1].value, cards[-1].rank)


def expected_hand(hand: Cards, discards: Cards = ()) -> float:
    """The mean count of four cards over every starter that is not among them or `discards`."""
    cards = _ready(hand, discards, (KEPT, THROWN))
    if not cards:
        thrown = read(discards)
        if len(thrown) > THROWN:
            raise PegboardError(f"the discards must be at most 2 cards, not {len(thrown)}")
        groups = settle({"hand": read_exactly(hand, KEPT, "the hand"), "discards": thrown})
        cards = groups["hand"] + groups["discards"]
    return mean_hand_points(_codes(cards))


def _ready(first: object, second: object, sizes: tuple[int, int] | None = None) -> tuple[Card, ...]:
    """Both groups joined if they need no reading, as in a strategy's inner loop; else nothing."""
    if not (isinstance(first, tuple | list) and isinstance(second, tuple | list)):
        return ()
    if sizes and sizes != (len(first), len(second)):
        return ()
    cards = (*first, *second)
    codes = {card.code for card in cards if isinstance(card, Card)}
    return cards if len(codes) == len(cards) else ()


def _codes(cards: Iterable[Card]) -> Codes:
    return np.array(codes_of(cards), np.int16)
