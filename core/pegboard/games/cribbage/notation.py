"""Cards as people type them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pegboard import PegboardError
from pegboard.gamekit import quoted
from pegboard.games.cribbage.cards import DECK, JACK, KEPT, RANKS, SUITS, Card

Cards = str | Card | Iterable[str | Card]

RANK_BY_NAME = {name: rank for rank, name in enumerate(RANKS, start=1)} | {"10": 10}
SUIT_BY_NAME = dict(zip(SUITS + "♣♦♥♠♧♢♡♤", SUITS * 3, strict=True))
# Phones put a variation selector after a suit symbol.
WORD = re.compile(r"[^\s,\ufe0e\ufe0f]+")


class Typed(NamedTuple):
    """A card whose suit may have been left out."""

    rank: int
    suit: str = ""

    def __str__(self) -> str:
        return RANKS[self.rank - 1] + self.suit

    def could_be(self, other: "Typed") -> bool:
        """Whether the two may be one card."""
        return self.rank == other.rank and (
            self.suit == other.suit or "" in (self.suit, other.suit)
        )


TYPED_BY_NAME = {
    rank_name + suit_name: Typed(rank, suit)
    for rank_name, rank in RANK_BY_NAME.items()
    for suit_name, suit in (SUIT_BY_NAME | {"": ""}).items()
}


def parse_cards(cards: Cards) -> tuple[Card, ...]:
    """Read text such as "5H 10d, J♠". Bare ranks get suits that make no flush."""
    return settle({"cards": read(cards)})["cards"]


def read(cards: Cards) -> list[Typed]:
    """Each card of a text, or of a collection of cards and texts."""
    items = cards if isinstance(cards, Iterable) and not isinstance(cards, str) else [cards]
    typed = []
    for item in items:
        if isinstance(item, Card):
            typed.append(Typed(item.rank, item.suit))
        elif isinstance(item, str):
            typed.extend(map(_read_word, WORD.findall(item)))
        else:
            raise PegboardError(f'{quoted(item)} is not a card. Give a Card, or text such as "5H".')
    return typed


def read_exactly(cards: Cards, size: int, what: str) -> list[Typed]:
    """Like `read`, for a group that must have `size` cards."""
    typed = read(cards)
    if len(typed) != size:
        plural = "s" * (size != 1)
        raise PegboardError(f"{what} must be {size} card{plural}, not {len(typed)}")
    return typed


def read_show(hand: Cards, starter: Cards) -> tuple[tuple[Card, ...], Card]:
    """A hand of four and its starter."""
    held, cut = read_exactly(hand, KEPT, "the hand"), read_exactly(starter, 1, "the starter")
    groups = settle({"hand": held, "starter": cut})
    return groups["hand"], groups["starter"][0]


def settle(groups: Mapping[str, Sequence[Typed]]) -> dict[str, tuple[Card, ...]]:
    """Make distinct cards of named groups. The suits chosen for bare ranks score nothing.

    They make no flush within a group, and no nobs with the group named "starter".
    """
    _refuse_repeats([card for group in groups.values() for card in group])
    suited = {name: list(group) for name, group in groups.items()}
    # The starter goes first, while every suit of its rank is still free.
    for name in sorted(suited, key=lambda name: name != "starter"):
        for place, card in enumerate(suited[name]):
            if not card.suit:
                suited[name][place] = Typed(card.rank, _idle_suit(card.rank, name, suited))
    return {
        name: tuple(DECK[len(SUITS) * (rank - 1) + SUITS.index(suit)] for rank, suit in group)
        for name, group in suited.items()
    }


def _read_word(word: str) -> Typed:
    if word.upper() not in TYPED_BY_NAME:
        raise PegboardError(
            f"{quoted(word)} is not a card. Write a rank (A, 2 to 10, T, J, Q, K) and then a suit "
            '(C, D, H, S), with spaces or commas between cards, as in "5H 10D JS".'
        )
    return TYPED_BY_NAME[word.upper()]


def _refuse_repeats(cards: Sequence[Typed]) -> None:
    for card, times in Counter(cards).items():
        if card.suit and times > 1:
            raise PegboardError(f"{card} is given more than once, and a deck has only one")
    for rank, times in Counter(card.rank for card in cards).items():
        if times > len(SUITS):
            raise PegboardError(f"{Typed(rank)} is given {times} times, and a deck has only four")


def _idle_suit(rank: int, group: str, groups: Mapping[str, Sequence[Typed]]) -> str:
    everything = [card for cards in groups.values() for card in cards]
    if group == "starter":
        nobs = [card.suit for card in everything if card.rank == JACK]
    else:
        nobs = [card.suit for card in groups.get("starter", ()) if rank == JACK]
    beside = [card.suit for card in groups[group]]
    free = (suit for suit in SUITS if Typed(rank, suit) not in everything)
    return min(free, key=lambda suit: (suit in nobs, beside.count(suit)))
