"""Counting for plain Python strategies. Cards may be typed, but a view's own are quickest."""

from collections.abc import Sequence
from itertools import combinations, repeat
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard import PegboardError, kernel
from pegboard.games.cribbage.cards import DEALT, DECK, JACK, KEPT, MOST_COUNT, THROWN, Card
from pegboard.games.cribbage.notation import (
    Cards,
    fill_any_tens,
    parse_cards,
    read,
    read_exactly,
    read_show,
    settle,
)
from pegboard.games.cribbage.rank_tables import NIBBLE, NIBBLE_MASK, POINTS, SET_NUMBERS, TOTALS
from pegboard.games.cribbage.scoring import (
    RANK_COUNT,
    SPLITS,
    SUIT_COUNT,
    Codes,
    card_rank,
    card_suit,
    hand_points,
    mean_hand_points,
    peg_points,
)

SEQUENCES = (tuple, list)
UNSEEN = len(DECK) - DEALT
CARDS_TO_COME = THROWN + 1
"""The opponent's discards and the starter."""
WAYS_TO_COME = comb(UNSEEN, CARDS_TO_COME)
WAYS_IN_A_SUIT = np.array([comb(left, CARDS_TO_COME) for left in range(RANK_COUNT + 1)])


class ExpectedDiscard(NamedTuple):
    """One way to discard, and what it is worth on average."""

    thrown: tuple[Card, ...]
    kept: tuple[Card, ...]
    hand: float
    """The mean count of `kept`, over the 46 starters."""
    crib: float
    """The mean count of the crib, whoever's it is, if the opponent throws any two cards."""


def score_hand(hand: Cards, starter: Cards, *, crib: bool = False) -> int:
    """What four cards count with the starter."""
    if codes := _joined_codes(hand, (starter,), (KEPT, 1)):
        return hand_points(np.array(codes, np.int16), codes[KEPT], bool(crib))
    hand, starter = fill_any_tens(lambda *texts: {score_hand(*texts, crib=crib)}, hand, starter)
    return score_hand(*read_show(hand, starter), crib=crib)


def score_play(pile: Cards) -> int:
    """What the last card of `pile` scores. The point for a go or the last card is left out."""
    if not (isinstance(pile, SEQUENCES) and _codes(pile)):
        pile = parse_cards(*fill_any_tens(lambda text: {score_play(text)}, pile))
    return _points_on(pile[:-1], pile[-1:])[0] if pile else 0


def score_plays(cards: Cards, pile: Cards) -> list[int]:
    """What each of `cards` would score on `pile`, without any point for a go or the last card."""
    if not (type(cards) is type(pile) is tuple and _codes(cards + pile)):
        cards, pile = settle({"cards": read(cards), "pile": read(pile)}).values()
    return _points_on(pile, cards)


def _points_on(pile: Sequence[Any], cards: Sequence[Any]) -> list[int]:
    packed = count = 0
    for card in pile:
        packed, count = packed << NIBBLE | card.rank, count + card.value
    points = []
    for card in cards:
        if count + card.value > MOST_COUNT:
            raise PegboardError(
                f"with {card} the pile counts {count + card.value}, which is past 31. "
                "Give only the cards since the count was 0."
            )
        points.append(peg_points(packed, count, card.rank))
    return points


def expected_hand(hand: Cards, discards: Cards = ()) -> float:
    """The mean count of four cards over every starter that is not among them or `discards`."""
    codes = _joined_codes(hand, discards, (KEPT, THROWN))
    if not codes:
        thrown = read(discards)
        if len(thrown) > THROWN:
            raise PegboardError(f"the discards must be at most 2 cards, not {len(thrown)}")
        groups = settle({"hand": read_exactly(hand, KEPT, "the hand"), "discards": thrown})
        codes = _codes(groups["hand"] + groups["discards"])
    return mean_hand_points(np.array(codes, np.int16))


def expected_discards(hand: Cards) -> list[ExpectedDiscard]:
    """The 15 ways to throw two of six cards, each with its mean hand and mean crib."""
    if not (type(hand) is tuple and len(codes := _codes(hand)) == DEALT):
        hand = settle({"hand": read_exactly(hand, DEALT, "the hand")})["hand"]
        codes = _codes(hand)
    means = np.empty((2, len(SPLITS)))
    _find_means(np.array(codes, np.int16), means)
    kept = reversed(list(combinations(hand, KEPT)))
    fields = zip(combinations(hand, THROWN), kept, *means.tolist())  # noqa: B905
    return list(map(tuple.__new__, repeat(ExpectedDiscard), fields))


@kernel
def _find_means(dealt: Codes, means: NDArray[np.float64]) -> None:
    cards = np.empty(DEALT, np.int16)
    for split in range(len(SPLITS)):
        for place in range(DEALT):
            cards[place] = dealt[SPLITS[split, place]]
        means[0, split] = mean_hand_points(cards)
        means[1, split] = _crib_by_ranks(cards) + _crib_by_suits(cards)


@kernel
def _crib_by_ranks(cards: Codes) -> float:
    """The mean fifteens, pairs and runs of the crib that has the last two of six cards.

    TOTALS lets the four cards kept be among those to come. Inclusion and exclusion takes them out.
    """
    pair = card_rank(cards[KEPT]) << NIBBLE | card_rank(cards[KEPT + 1])
    total = TOTALS[SET_NUMBERS[pair]]
    for first in range(KEPT):
        three = pair << NIBBLE | card_rank(cards[first])
        total -= TOTALS[SET_NUMBERS[three]]
        for second in range(first):
            four = SET_NUMBERS[three << NIBBLE | card_rank(cards[second])]
            total += TOTALS[four]
            for third in range(second):
                total -= POINTS[four, card_rank(cards[third])]
    return float(total / WAYS_TO_COME)


@kernel
def _crib_by_suits(cards: Codes) -> float:
    """The same for the flush and nobs."""
    seen = jacks_kept = jacks_thrown = 0
    for place in range(DEALT):
        suit, is_jack = card_suit(cards[place]), card_rank(cards[place]) == JACK
        seen += 1 << NIBBLE * suit
        jacks_kept |= (is_jack and place < KEPT) << suit
        jacks_thrown |= (is_jack and place >= KEPT) << suit
    mean = 0.0
    for suit in range(SUIT_COUNT):
        left = RANK_COUNT - (seen >> NIBBLE * suit & NIBBLE_MASK)
        if jacks_thrown >> suit & 1:
            mean += left / UNSEEN
        elif not jacks_kept >> suit & 1:
            mean += THROWN / UNSEEN * (left - 1) / (UNSEEN - 1)
        if card_suit(cards[KEPT]) == card_suit(cards[KEPT + 1]) == suit:
            mean += (KEPT + 1) * WAYS_IN_A_SUIT[left] / WAYS_TO_COME
    return mean


def _codes(cards: Sequence[object]) -> list[int]:
    """The codes of cards that need no reading, as in a strategy's inner loop; else nothing."""
    codes: list[int] = []
    for card in cards:
        if not isinstance(card, Card) or card.code in codes:
            return []
        codes.append(card.code)
    return codes


def _joined_codes(first: object, second: object, sizes: tuple[int, int]) -> list[int]:
    """The same for two groups of these sizes."""
    if isinstance(first, SEQUENCES) and isinstance(second, SEQUENCES):
        return _codes((*first, *second)) if sizes == (len(first), len(second)) else []
    return []
