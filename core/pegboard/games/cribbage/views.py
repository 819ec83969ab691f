"""What one seat knows at one decision: as a row of a batch, and as a view with cards."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, repeat
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit import Sitting, as_json
from pegboard.games.cribbage.cards import DEALT, DECK, KEPT, NO_CARD, THROWN, Card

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
HISTORIES = ("history", "previous_history")
SHOWN_ALWAYS = ("hand", "is_dealer", "score", "opponent_score", "goal")
SHOWN_IN_THE_PLAY = ("starter", "discards", "legal", "pile", "count", "played", "opponent_played")

BLANK = np.zeros(1, ROW)
for _name in CARD_FIELDS:
    BLANK[_name] = NO_CARD
_BLANK_BYTES = BLANK.view(np.uint8)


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


def _objects(items: Iterable[object]) -> NDArray[np.object_]:
    return np.fromiter(items, object)


# A code is an index into these. GO and NO_CARD count from the end.
_CARDS = _objects((*DECK, None, None))
_MOVES = np.stack([_objects(Move(mine, card) for card in _CARDS) for mine in (False, True)])
_FIRST = _objects(map(slice, range(LONGEST_HISTORY + 1)))


class _Columns(dict[str, list[Any]]):
    """The attributes of some rows' views. Each is made for all the rows when it is first read.

    That costs a small part of what it would to read each row's field alone.
    """

    def __init__(
        self, rows: Rows, sittings: Iterable[Sitting], won: Sequence[bool | None] | None
    ) -> None:
        super().__init__(won=[None] * len(rows) if won is None else list(won))
        self.rows, self._sittings = rows, sittings

    @cached_property
    def sittings(self) -> list[Sitting]:
        """One for each row. Most strategies never need them."""
        return list(islice(self._sittings, len(self.rows)))

    def __missing__(self, name: str) -> list[Any]:
        values = self.rows[name]
        if values.ndim > 1:
            self[name] = self._tuples(name)
        else:
            self[name] = (_CARDS[values] if name in CARD_FIELDS else values).tolist()
        return self[name]

    def _tuples(self, name: str) -> list[Any]:
        codes = self.rows[name].T.astype(np.intp, order="C")
        sizes = (codes != NO_CARD).sum(axis=0)
        longest = sizes.max(initial=1)
        if name in HISTORIES:
            items = _MOVES[self.rows[f"{name}_mine"].T[:longest], codes[:longest]]
        else:
            items = _CARDS[codes[:longest]]
        padded = zip(*items.tolist(), strict=True)
        return list(
            padded if sizes.min() == longest else map(getitem, padded, _FIRST[sizes].tolist())
        )


def _field(name: str, doc: str) -> Any:
    return property(lambda view: view._columns[name][view._place], doc=doc)


class View:
    """What one seat may know at a decision, as read-only attributes."""

    __slots__ = ("_columns", "_place")

    hand: tuple[Card, ...] = _field("hand", "The cards still held.")
    legal: tuple[Card, ...] = _field("legal", "The cards that may be played now.")
    discards: tuple[Card, ...] = _field("discards", "The seat's own two cards in the crib.")
    pile: tuple[Card, ...] = _field("pile", "The cards played since the count was 0.")
    played: tuple[Card, ...] = _field("played", "The seat's own cards played in this deal.")
    opponent_played: tuple[Card, ...] = _field(
        "opponent_played", "The opponent's cards in this deal."
    )
    is_dealer: bool = _field("is_dealer", "Whether the crib is this seat's.")
    score: int = _field("score", "The seat's own score.")
    opponent_score: int = _field("opponent_score", "The opponent's score.")
    goal: int = _field("goal", "The score that wins.")
    count: int = _field("count", "The value of the pile.")
    opponent_said_go: bool = _field(
        "opponent_said_go", "Whether the opponent has said go since the count was 0."
    )
    starter: Card | None = _field("starter", "The starter, once it is cut.")
    history: tuple[Move, ...] = _field(
        "history", "Both seats' cards and goes in this deal, in order."
    )
    previous_history: tuple[Move, ...] = _field(
        "previous_history",
        "When discarding, the history of the deal before, which may be in the game before.",
    )
    won: bool | None = _field("won", "In `game_over`, whether this seat won; until then None.")

    def __init__(self, row: np.void, sitting: Sitting, won: bool | None = None) -> None:
        self._columns = _Columns(np.frombuffer(row.tobytes(), ROW), [sitting], [won])
        self._place = 0

    @property
    def _sitting(self) -> Sitting:
        return self._columns.sittings[self._place]

    @property
    def _row(self) -> Any:
        return self._columns.rows[self._place]

    @property
    def rng(self) -> np.random.Generator:
        """The seat's own generator for this game."""
        return self._sitting.rng

    def to_dict(self) -> dict[str, Any]:
        """The view as JSON holds it: cards as text, and a `seed` for the game in place of `rng`."""
        names = (*SHOWN_ALWAYS, *SHOWN_IN_THE_PLAY, "opponent_said_go", *HISTORIES)
        known = {name: getattr(self, name) for name in (*names, *["won"] * (self.won is not None))}
        return {**as_json(known), "seed": self._sitting.seed}

    def __reduce__(self) -> tuple[Any, ...]:
        return View, (self._row, self._sitting, self.won)

    def __repr__(self) -> str:
        names = SHOWN_ALWAYS + SHOWN_IN_THE_PLAY * bool(self.legal or self.discards)
        return f"View({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"


def views_of(
    rows: Rows, sittings: Iterable[Sitting], won: Sequence[bool | None] | None = None
) -> Iterator[View]:
    """A view of each row. They share the work of making their attributes."""
    columns = _Columns(rows, sittings, won)
    views = list(map(object.__new__, repeat(View, len(rows))))
    for place, view in enumerate(views):
        view._columns, view._place = columns, place
    return iter(views)
