"""The two decisions, and reading a strategy's answers to them as card codes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from pegboard import PegboardError
from pegboard.gamekit import IllegalMove, Questions, Sitting
from pegboard.games.cribbage.batch import codes_answered
from pegboard.games.cribbage.cards import DEALT, DECK, NO_CARD, THROWN, Card
from pegboard.games.cribbage.notation import read
from pegboard.games.cribbage.views import View, views_of


class CardQuestions(Questions):
    """Its rows are ROWs, and a move is as many codes as `no_move` has.

    Whether the cards are held is left to the rules.
    """

    wanted: ClassVar[str]

    def views(self, sittings: Iterable[Sitting]) -> Iterator[View]:
        return views_of(self.rows, sittings)

    def last_views(self, sittings: Iterable[Sitting], won: Sequence[bool | None]) -> Iterator[View]:
        return views_of(self.rows, sittings, won)

    def as_columns(self, keys: NDArray[np.uint64], moves: NDArray[Any]) -> tuple[Any, Any]:
        from pegboard.games.cribbage.play.columns import spelt_moves, view_columns

        return view_columns(self.rows, keys), spelt_moves(moves)

    def read_batch(self, answer: Any) -> NDArray[np.int64]:
        size, width = len(self.rows), len(self.no_move)
        return codes_answered(answer, (size, width) if width > 1 else (size,)).reshape(size, width)

    def packed(self, moves: list[Any]) -> NDArray[np.int64]:
        return np.fromiter(chain.from_iterable(moves), np.int64).reshape(len(moves), -1)

    def refusal(self, answer: object) -> IllegalMove:
        """The fault for an answer that may not be given."""
        hint = " Is a `return` missing?" if answer is None else ""
        return IllegalMove(f"{self.method} answered {answer!r}, which is not {self.wanted}.{hint}")

    def refusal_of_codes(self, codes: Sequence[int]) -> IllegalMove:
        """The fault for codes that the rules turned down."""
        cards = tuple(DECK[code] if 0 <= code < len(DECK) else code for code in codes)
        return self.refusal(cards if len(cards) > 1 else cards[0])

    def _typed(self, answer: Any, choices: tuple[Card, ...]) -> tuple[int, ...]:
        try:
            typed = read(answer)
        except PegboardError:
            raise self.refusal(answer) from None
        left, codes = list(choices), []
        for rank, suit in sorted(typed, key=lambda card: not card.suit):
            match = next((one for one in left if one.rank == rank and suit in ("", one.suit)), None)
            if match is not None:
                left.remove(match)
                codes.append(match.code)
        if not len(codes) == len(typed) == len(self.no_move):
            raise self.refusal(answer)
        return tuple(codes)


class Discards(CardQuestions):
    """Which two cards to throw."""

    no_move, wanted = (NO_CARD,) * THROWN, "two different cards of view.hand"

    def read(self, answer: Any, view: View) -> tuple[int, ...]:
        if not isinstance(answer, (tuple, str)) and isinstance(answer, Iterable):
            answer = tuple(islice(answer, DEALT + 1))
        if isinstance(answer, tuple) and len(answer) == THROWN:
            first, second = answer
            if type(first) is type(second) is Card:
                return first.code, second.code
        return self._typed(answer, view.hand)

    def answer(self, move: Any, view: View) -> tuple[Card, ...]:
        return tuple(DECK[code] for code in sorted(move))


class Plays(CardQuestions):
    """Which card to play."""

    no_move, wanted = (NO_CARD,), "one card of view.legal"
    as_is = Card

    def packed(self, moves: list[Any]) -> NDArray[np.int64]:
        try:
            codes = bytes(map(attrgetter("code"), moves))
        except AttributeError:
            return super().packed([(one.code,) if type(one) is Card else one for one in moves])
        return np.frombuffer(codes, np.uint8).astype(np.int64)[:, None]

    def read(self, answer: Any, view: View) -> tuple[int, ...]:
        if type(answer) is Card:
            return (answer.code,)
        if not isinstance(answer, str | Card):
            raise self.refusal(answer)
        return self._typed(answer, view.legal)

    def answer(self, move: Any, view: View) -> Card:
        return DECK[int(move[0])]


QUESTIONS: dict[str, type[CardQuestions]] = {"discard": Discards, "play": Plays}
