"""Cards, their codes in arrays, and the numbers of the game."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pegboard import PegboardError

RANKS = "A23456789TJQK"
SUITS = "CDHS"
JACK = 11
HIGHEST_VALUE = 10

DEALT = 6
KEPT = 4
THROWN = 2
FIFTEEN = 15
SHORTEST_RUN = 3
MOST_COUNT = 31
USUAL_GOAL = 121
HIGHEST_GOAL = 10_000

NO_CARD = -1
"""The code that fills the unused places of an array of cards."""
GO = -2
"""The code for a go in a history."""


@dataclass(frozen=True, order=True, slots=True, repr=False)
class Card:
    """A card: `rank` is 1 to 13 and `suit` one of CDHS."""

    rank: int
    suit: str
    value: int = field(init=False, compare=False)
    """What it adds to the count."""
    code: int = field(init=False, compare=False)
    """Its number in arrays, and its place in DECK."""

    def __post_init__(self) -> None:
        if self.rank not in range(1, len(RANKS) + 1) or self.suit not in tuple(SUITS):
            raise PegboardError(
                f"no card has rank {self.rank!r} and suit {self.suit!r}. "
                "Ranks are 1 to 13, and suits C, D, H and S."
            )
        object.__setattr__(self, "value", min(self.rank, HIGHEST_VALUE))
        object.__setattr__(self, "code", len(SUITS) * (self.rank - 1) + SUITS.index(self.suit))

    def __repr__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


DECK = tuple(Card(rank, suit) for rank in range(1, len(RANKS) + 1) for suit in SUITS)


def cards_of(codes: Iterable[int]) -> tuple[Card, ...]:
    """The cards that `codes` stand for, without the unused places."""
    return tuple([DECK[code] for code in codes if code >= 0])


def codes_of(cards: Iterable[Card]) -> list[int]:
    """The codes of `cards`."""
    return [card.code for card in cards]


def spell(cards: Iterable[Card]) -> str:
    """Cards as they are typed."""
    return " ".join(map(str, cards))


def check_goal(goal: int) -> None:
    """Refuse a goal that no game can be played to."""
    if not 1 <= goal <= HIGHEST_GOAL:
        raise PegboardError(f"goal must be from 1 to {HIGHEST_GOAL:,}, not {goal}")
