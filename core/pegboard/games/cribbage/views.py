"""What one seat knows at one decision: as a row of a batch, and as a view with cards."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit import Sitting, as_json
from pegboard.games.cribbage.cards import DEALT, DECK, GO, KEPT, NO_CARD, THROWN, Card, cards_of

Rows = NDArray[Any]

CODE = np.int16
LONGEST_PILE = 2 * KEPT
# Both seats may say go before each of two restarts; eight cards leave no room for a third.
LONGEST_HISTORY = LONGEST_PILE + 4

ROW = np.dtype(
    [
        ("key", np.uint64),
        ("score", np.int32),
        ("opponent_score", np.int32),
        ("goal", np.int32),
        ("count", np.int32),
        ("starter", CODE),
        ("hand", CODE, (DEALT,)),
        ("legal", CODE, (KEPT,)),
        ("discards", CODE, (THROWN,)),
        ("pile", CODE, (LONGEST_PILE,)),
        ("played", CODE, (KEPT,)),
        ("opponent_played", CODE, (KEPT,)),
        ("history", CODE, (LONGEST_HISTORY,)),
        ("history_count", CODE, (LONGEST_HISTORY,)),
        ("previous_history", CODE, (LONGEST_HISTORY,)),
        # Numba cannot hold an array of booleans in a record.
        ("history_mine", np.int8, (LONGEST_HISTORY,)),
        ("previous_history_mine", np.int8, (LONGEST_HISTORY,)),
        ("is_dealer", np.bool_),
        ("opponent_said_go", np.bool_),
    ]
)
CARD_FIELDS = (
    *("starter", "hand", "legal", "discards", "pile"),
    *("played", "opponent_played", "history", "previous_history"),
)
SHOWN_ALWAYS = ("hand", "is_dealer", "score", "opponent_score", "goal")
SHOWN_IN_THE_PLAY = ("starter", "discards", "legal", "pile", "count", "played", "opponent_played")

_BLANK = np.zeros(1, ROW)
for _name in CARD_FIELDS:
    _BLANK[_name] = NO_CARD
_BLANK_BYTES = _BLANK.view(np.uint8)


def blank_rows(size: int) -> Rows:
    """Rows that hold no cards."""
    # NumPy copies bytes many times faster than it copies records.
    rows = np.empty(size, ROW)
    rows.view(np.uint8).reshape(size, ROW.itemsize)[:] = _BLANK_BYTES
    return rows


class Move(NamedTuple):
    """One turn of the play. `card` is None for a go."""

    mine: bool
    card: Card | None


def _cards(name: str, doc: str) -> Any:
    return property(lambda view: cards_of(view._row[name].tolist()), doc=doc)


def _scalar(name: str, kind: Callable[[Any], object], doc: str) -> Any:
    return property(lambda view: kind(view._row[name]), doc=doc)


class View:
    """What one seat may know at a decision, as read-only attributes."""

    __slots__ = ("_row", "_sitting", "_won")

    hand: tuple[Card, ...] = _cards("hand", "The cards still held.")
    legal: tuple[Card, ...] = _cards("legal", "The cards that may be played now.")
    discards: tuple[Card, ...] = _cards("discards", "The seat's own two cards in the crib.")
    pile: tuple[Card, ...] = _cards("pile", "The cards played since the count was 0.")
    played: tuple[Card, ...] = _cards("played", "The seat's own cards played in this deal.")
    opponent_played: tuple[Card, ...] = _cards(
        "opponent_played", "The opponent's cards in this deal."
    )
    is_dealer: bool = _scalar("is_dealer", bool, "Whether the crib is this seat's.")
    score: int = _scalar("score", int, "The seat's own score.")
    opponent_score: int = _scalar("opponent_score", int, "The opponent's score.")
    goal: int = _scalar("goal", int, "The score that wins.")
    count: int = _scalar("count", int, "The value of the pile.")
    opponent_said_go: bool = _scalar(
        "opponent_said_go", bool, "Whether the opponent has said go since the count was 0."
    )

    def __init__(self, row: np.void, sitting: Sitting, won: bool | None = None) -> None:
        self._row, self._sitting, self._won = row, sitting, won

    @property
    def starter(self) -> Card | None:
        """The starter, once it is cut."""
        code = int(self._row["starter"])
        return None if code == NO_CARD else DECK[code]

    @property
    def history(self) -> tuple[Move, ...]:
        """Both seats' cards and goes in this deal, in order."""
        return self._moves("history")

    @property
    def previous_history(self) -> tuple[Move, ...]:
        """When discarding, the history of the deal before, which may be in the game before."""
        return self._moves("previous_history")

    @property
    def won(self) -> bool | None:
        """In `game_over`, whether this seat won; until then None."""
        return self._won

    @property
    def rng(self) -> np.random.Generator:
        """The seat's own generator for this game."""
        return self._sitting.rng

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON holds it: cards as text, and a `seed` for the game in place of `rng`."""
        names = (
            *SHOWN_ALWAYS,
            *SHOWN_IN_THE_PLAY,
            "opponent_said_go",
            "history",
            "previous_history",
        )
        known = {name: getattr(self, name) for name in (*names, *["won"] * (self._won is not None))}
        return {**as_json(known), "seed": self._sitting.seed}

    def _moves(self, name: str) -> tuple[Move, ...]:
        turns = zip(self._row[f"{name}_mine"].tolist(), self._row[name].tolist(), strict=True)
        return tuple(
            Move(bool(mine), None if code == GO else DECK[code])
            for mine, code in turns
            if code != NO_CARD
        )

    def __repr__(self) -> str:
        names = SHOWN_ALWAYS + SHOWN_IN_THE_PLAY * bool(self.legal or self.discards)
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"
