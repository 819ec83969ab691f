"""Cards as people type them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import product
from typing import Any, NamedTuple

from pegboard import PegboardError
from pegboard.gamekit import quoted
from pegboard.games.cribbage.cards import DECK, JACK, KEPT, RANKS, SUITS, Card

Cards = str | Card | Iterable[str | Card]

RANK_BY_NAME = {name: rank for rank, name in enumerate(RANKS, start=1)} | {"10": 10}
SUIT_BY_NAME = dict(zip(SUITS + "♣♦♥♠♧♢♡♤", SUITS * 3, strict=True))
# Phones put a variation selector after a suit symbol.
WORD = re.compile(r"[^\s,\ufe0e\ufe0f\u2010-\u2015-]+")
CARD = re.compile(f"(?:10|[{RANKS}X]|0(?=[{''.join(SUIT_BY_NAME)}]))[{''.join(SUIT_BY_NAME)}]?")

RANK_WORDS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
RANK_BY_WORD = dict(zip(RANK_WORDS, RANKS, strict=True)) | {"deuce": "2", "trey": "3"}
SPOKEN_RANK = re.compile(rf"\b({'|'.join(RANK_BY_WORD)})\b", re.IGNORECASE | re.ASCII)
SPOKEN_SUIT = re.compile(
    r"(?<=\w)[ -]{1,3}(?:of[ -]{1,3})?(club|diamond|heart|spade)s?\b", re.IGNORECASE | re.ASCII
)

ANY_TEN = re.compile("x", re.IGNORECASE)
TEN_CARDS = "KQTJ"
MOST_ANY_TENS = 4
RANK_MATTERS = "x stands for any ten-card, and here its rank can matter. Write T, J, Q or K."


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
} | {f"0{suit_name}": Typed(10, suit) for suit_name, suit in SUIT_BY_NAME.items()}


def parse_cards(cards: Cards) -> tuple[Card, ...]:
    """Read text such as "5H 10d, J♠" or "A-2-7". Bare ranks get suits that make no flush."""
    return settle({"cards": read(cards)})["cards"]


def read(cards: Cards) -> list[Typed]:
    """Each card of a text, or of a collection of cards and texts."""
    items = cards if isinstance(cards, Iterable) and not isinstance(cards, str) else [cards]
    typed = []
    for item in items:
        if isinstance(item, Card):
            typed.append(Typed(item.rank, item.suit))
        elif isinstance(item, str):
            typed.extend(TYPED_BY_NAME[name] for name in _names_of_cards(item))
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
    refuse_repeats([card for group in groups.values() for card in group])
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


def split_cards(text: str) -> list[str]:
    """The cards of a text, each as one word. An `x` stays as it is."""
    return _names_of_cards(text, any_tens=True)


def has_any_ten(*texts: object) -> bool:
    """Whether an `x` stands for a ten-card in one of the texts."""
    return any(isinstance(text, str) and ANY_TEN.search(_in_symbols(text)) for text in texts)


def fill_any_tens(answers: Callable[..., Set[object]], *texts: Any) -> tuple[Any, ...]:
    """`texts` with a rank for each `x`, provided that one of the `answers` suits every choice."""
    if not has_any_ten(*texts):
        return texts
    symbols = [_in_symbols(text) if isinstance(text, str) else text for text in texts]
    places = sum(len(ANY_TEN.findall(text)) for text in symbols if isinstance(text, str))
    if places > MOST_ANY_TENS:
        raise PegboardError(RANK_MATTERS)
    possible, refusals = {}, []
    for ranks in product(TEN_CARDS, repeat=places):
        filled = _with_tens(symbols, ranks)
        try:
            possible[ranks] = answers(*filled)
        except PegboardError as refusal:
            refusals.append(refusal)
    if not possible:
        raise refusals[0]
    if not set.intersection(*map(set, possible.values())):
        raise PegboardError(RANK_MATTERS)
    return _with_tens(symbols, max(possible, key=lambda ranks: len(set(ranks))))


def _with_tens(texts: Sequence[Any], ranks: Sequence[str]) -> tuple[Any, ...]:
    left = iter(ranks)
    return tuple(
        ANY_TEN.sub(lambda _: next(left), text) if isinstance(text, str) else text for text in texts
    )


def _in_symbols(text: str) -> str:
    """`text` with "5H" for "five of hearts"."""
    ranked = SPOKEN_RANK.sub(lambda word: RANK_BY_WORD[word[0].lower()], text)
    return SPOKEN_SUIT.sub(lambda word: word[1][0].upper(), ranked)


def _names_of_cards(text: str, any_tens: bool = False) -> list[str]:
    names = text.upper().split()
    if all(name in TYPED_BY_NAME for name in names):  # as in a strategy's answer
        return names
    names = []
    for word in WORD.findall(_in_symbols(text)):
        found = CARD.findall(word.upper())
        if "".join(found) != word.upper():
            raise PegboardError(
                f"{quoted(word)} is not a card. Write a rank (A, 2 to 10, T, J, Q, K) and then, "
                'if you like, a suit (C, D, H, S), as in "5H 10D JS" or "A-2-7".'
            )
        if not any_tens and ANY_TEN.search(word):
            raise PegboardError(f"{quoted(word)} is not a card in particular: {RANK_MATTERS}")
        names += found
    return names


def refuse_repeats(cards: Sequence[Typed]) -> None:
    """Refuse cards that cannot all come from one deck."""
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
