"""Cribbage at a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from pegboard import PegboardError
from pegboard.gamekit import Event, Host, IllegalMove
from pegboard.games.cribbage.audience.board import Pegs, board_text
from pegboard.games.cribbage.cards import KEPT, MOST_COUNT, THROWN, Card, spell
from pegboard.games.cribbage.notation import Typed, read
from pegboard.games.cribbage.play.replay import deals, line
from pegboard.games.cribbage.views import View

MARKS = ("Y", "X")
"""The pegs of the person and of the opponent."""


class CribbageHost(Host):
    """Calls the game as it goes, but for the opponent's six cards and throw."""

    def __init__(self, names: tuple[str, ...], seat: int, goal: int) -> None:
        super().__init__(names, seat)
        self._goal, self._pegs = goal, [Pegs(), Pegs()]

    def news(self, events: Sequence[Event], told: int) -> Iterator[str]:
        for deal in deals(events):
            for index, event, action in (one for one in deal if one[0] >= told):
                self._pegs = [
                    own.at(one) for own, one in zip(self._pegs, event.scores, strict=True)
                ]
                mine = event.seat == self.seat
                if index == deal[0][0]:
                    yield from ("", f"Deal {event.round}", *self._board())
                action = "shows " * (event.event in ("hand", "crib")) + action
                if event.event not in ("deal", "discard"):
                    yield line(event, _to_the_person(action) if mine else action, self.names)
                if max(event.scores) >= self._goal:
                    yield from ("", *self._board())

    def position(self, method: str, view: View) -> Iterable[str]:
        hand = spell(sorted(view.hand))
        if method == "discard":
            return [f"You hold {hand}. The crib is {'yours' if view.is_dealer else 'theirs'}."]
        pile = f"Count {view.count} ({spell(view.pile)})" if view.pile else "Your lead"
        return [f"{pile}. You hold {hand}, and the starter is {view.starter}."]

    def prompt(self, method: str, view: View) -> str:
        if method == "discard":
            return "Throw two cards:"
        return f"Play {view.legal[0]} (Enter):" if len(view.legal) == 1 else "Play a card:"

    def read(self, method: str, view: View, text: str) -> Card | tuple[Card, ...]:
        try:
            typed = read(text)
        except PegboardError as error:
            raise IllegalMove(str(error)) from None
        if method == "discard":
            return _held(typed, THROWN, view.hand, "two cards")
        if not typed and len(view.legal) == 1:
            return view.legal[0]
        (card,) = _held(typed, 1, view.hand, "one card")
        if card not in view.legal:
            raise IllegalMove(
                f"{card} would take the count past {MOST_COUNT}. You can play {spell(view.legal)}."
            )
        return card

    def _board(self) -> Iterator[str]:
        seats = self.seat - 1, 2 - self.seat
        pegs = [self._pegs[seat] for seat in seats]
        yield from board_text(pegs, self._goal, MARKS)
        keys = zip(seats, MARKS, pegs, strict=True)
        yield "      " + ", ".join(
            f"{self.names[at]} ({mark}) {own.front}" for at, mark, own in keys
        )


def _to_the_person(action: str) -> str:
    """`plays 5H` becomes `play 5H`."""
    verb, _, rest = action.partition(" ")
    return f"{verb.removesuffix('s')} {rest}"


def _held(typed: Sequence[Typed], size: int, hand: Sequence[Card], wanted: str) -> tuple[Card, ...]:
    """The cards of `hand` that were typed. A bare rank will do, unless its suit could matter."""
    if len(typed) != size:
        raise IllegalMove(f"Type {wanted}, such as {spell(sorted(hand)[-size:])}.")
    left, found = sorted(hand), list[Card]()
    for one in sorted(typed, key=lambda card: not card.suit):
        alike = [card for card in left if one.could_be(Typed(card.rank, card.suit))]
        if not alike:
            other = "another " * any(card.rank == one.rank for card in found if not one.suit)
            raise IllegalMove(f"You do not hold {other}{one}.")
        left.remove(alike[0])
        found.append(alike[0])
    unsure = [card for card in left if Typed(card.rank) in typed and size == THROWN]
    if unsure and _suits_matter(hand, unsure[0]):
        alike = [card for card in sorted(hand) if card.rank == unsure[0].rank]
        raise IllegalMove(f"Which of {spell(alike)}? Give the suits, as they could matter.")
    return tuple(found)


def _suits_matter(hand: Sequence[Card], card: Card) -> bool:
    """Whether one of the cards of this rank could be part of a flush."""
    suits = [one.suit for one in hand]
    return any(suits.count(one.suit) >= KEPT for one in hand if one.rank == card.rank)
