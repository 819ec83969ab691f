"""Reading a plain strategy's answer as card codes."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from pegboard.errors import PegboardError
from pegboard.gamekit.faults import IllegalMove
from pegboard.games.cribbage.cards import DEALT, DECK, THROWN, Card
from pegboard.games.cribbage.notation import read
from pegboard.games.cribbage.views import View

WANTED = {"discard": "two different cards of view.hand", "play": "one card of view.legal"}


def discard_codes(answer: Any, view: View) -> tuple[int, ...]:
    """The codes of an answer to `discard`. Whether the cards are held is left to the rules."""
    if isinstance(answer, Iterable) and not isinstance(answer, str | tuple):
        answer = tuple(islice(answer, DEALT + 1))
    if isinstance(answer, tuple) and len(answer) == THROWN:
        first, second = answer
        if type(first) is type(second) is Card:
            return first.code, second.code
    return _typed_codes(answer, view.hand, THROWN, "discard")


def play_codes(answer: Any, view: View) -> tuple[int, ...]:
    """The code of an answer to `play`."""
    if type(answer) is Card:
        return (answer.code,)
    if not isinstance(answer, str | Card):
        raise refusal("play", answer)
    return _typed_codes(answer, view.legal, 1, "play")


CODES_OF = {"discard": discard_codes, "play": play_codes}


def refusal(method: str, answer: object) -> IllegalMove:
    """The fault for an answer that `method` may not give."""
    hint = " Is a `return` missing?" if answer is None else ""
    return IllegalMove(f"{method} answered {answer!r}, which is not {WANTED[method]}.{hint}")


def refusal_of_codes(method: str, codes: list[int]) -> IllegalMove:
    """The fault for codes that the rules turned down."""
    cards = tuple(DECK[code] if 0 <= code < len(DECK) else code for code in codes)
    return refusal(method, cards if method == "discard" else cards[0])


def _typed_codes(answer: Any, choices: tuple[Card, ...], size: int, method: str) -> tuple[int, ...]:
    try:
        typed = read(answer)
    except PegboardError:
        raise refusal(method, answer) from None
    left, codes = list(choices), []
    for rank, suit in sorted(typed, key=lambda card: not card.suit):
        match = next((card for card in left if card.rank == rank and suit in ("", card.suit)), None)
        if match is not None:
            left.remove(match)
            codes.append(match.code)
    if not len(codes) == len(typed) == size:
        raise refusal(method, answer)
    return tuple(codes)
