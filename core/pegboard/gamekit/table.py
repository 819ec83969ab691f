"""The table at which a plain Python game is played, one game at a time."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn, TypeVar

import numpy as np

from pegboard.errors import GameError
from pegboard.gamekit.faults import IllegalMove
from pegboard.gamekit.heat import DRAW, Columns, Event, Heat

Move = TypeVar("Move")

SEATS = (1, 2)
THE_SEATS = "The seats are 1 and 2."


class View:
    """What one seat may know, as read-only attributes."""

    def __init__(self, rng: Callable[[], np.random.Generator], known: dict[str, Any]) -> None:
        vars(self).update(known, _rng=rng)

    @property
    def rng(self) -> np.random.Generator:
        """The seat's own generator for this game."""
        generator: np.random.Generator = vars(self)["_rng"]()
        return generator

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a view is read-only")

    def __repr__(self) -> str:
        known = (f"{name}={value!r}" for name, value in vars(self).items() if name != "_rng")
        return f"View({', '.join(known)})"


class _Forfeit(BaseException):
    """Unwinds a game whose player faulted, past any `except Exception` in its rules."""


class Table:
    """One game in progress: its luck, its players and its scores. Seats are 1 and 2."""

    scores: dict[int, int]
    round: int
    """Set by the game. It numbers the events, and ends up in the `turns` column."""
    columns: dict[str, int]
    """Values for the game's own result columns; those left out are 0."""

    def __init__(self, heat: Heat, lane: int) -> None:
        self._heat, self._lane = heat, lane
        self.scores, self.round, self.columns = {1: 0, 2: 0}, 0, {}

    def luck(self, *labels: int) -> np.random.Generator:
        """A generator fixed by the trial and `labels`, such as the round and the seat."""
        key = int(self._heat.luck[self._lane])
        return np.random.default_rng(np.random.SeedSequence(key, spawn_key=labels))

    def ask(self, seat: int, method: str, legal: Sequence[Move], **known: Any) -> Move:
        """One of `legal`, chosen by `seat` from a view of `known`. A fault ends the game."""
        legal, methods = tuple(legal), self._heat.seats[0].player.methods
        if seat not in SEATS or method not in methods or not legal:
            raise _bad_question(seat, method, methods)
        view = self._view(seat, legal=legal, **known)
        side = self._heat.seats[seat - 1]
        try:
            decide = side.player.method(side.instance(self._lane), method)
            return _choice(side.player.call(decide, view), legal)
        except BaseException as error:
            self._heat.forfeit(seat - 1, self._lane, error, view)
            raise _Forfeit from None

    def record(self, seat: int, event: str, detail: object = "", points: int = 0) -> None:
        """Give `seat` its `points`, and note the event for replays."""
        if seat not in SEATS:
            raise GameError(f"table.record was given seat {seat!r}. {THE_SEATS}")
        self.scores[seat] += points
        if self._heat.events is not None:
            row = Event(self.round, seat, event, str(detail), points, *self.scores.values())
            self._heat.events.append(row)

    def _view(self, seat: int, **known: Any) -> View:
        scores = {"score": self.scores[seat], "opponent_score": self.scores[3 - seat]}
        return View(partial(self._heat.rng, seat - 1, self._lane), scores | known)

    def _finish(self, winner: int | None) -> None:
        if self._lane in self._heat.faults:
            winner = 2 - self._heat.faults[self._lane][0]
        for seat, side in enumerate(self._heat.seats, start=1):
            view = self._view(seat, won=None if winner is None else winner == seat)
            try:
                if hasattr(instance := side.instance(self._lane), "game_over"):
                    side.player.call(instance.game_over, view)
            except BaseException as error:
                self._heat.forfeit(seat - 1, self._lane, error, view)


def _bad_question(seat: object, method: object, methods: tuple[str, ...]) -> GameError:
    if seat not in SEATS:
        return GameError(f"table.ask was given seat {seat!r}. {THE_SEATS}")
    if method not in methods:
        return GameError(f"table.ask was given {method!r}, which is not in `methods`. Add it.")
    return GameError("table.ask was given no legal moves. Ask only a seat that can move.")


def _choice(answer: Any, legal: tuple[Move, ...]) -> Move:
    if answer in legal:
        return legal[legal.index(answer)]
    hint = " Is a `return` missing?" if answer is None else ""
    raise IllegalMove(f"answered {answer!r}, which is not in view.legal.{hint}")


def play_at_tables(play: Callable[[Table], int | None], heat: Heat, own: Sequence[str]) -> Columns:
    """Play each lane of `heat` in turn with a game's plain `play`."""
    names = ("score_1", "score_2", "turns", "winner", *own)
    rows = []
    for lane in range(len(heat.trials)):
        table, winner = Table(heat, lane), None
        with contextlib.suppress(_Forfeit):
            winner = play(table)
        if winner is not None and (isinstance(winner, bool | np.bool_) or winner not in SEATS):
            raise GameError(
                f"play returned {winner!r}. Return the seat, 1 or 2, or None for a draw."
            )
        if unknown := table.columns.keys() - own:
            raise GameError(
                f"table.columns has {unknown.pop()!r}, which is not in `columns`. Add it."
            )
        table._finish(winner)
        common = (
            table.scores[1],
            table.scores[2],
            table.round,
            DRAW if winner is None else winner - 1,
        )
        rows.append((*common, *(table.columns.get(name, 0) for name in own)))
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))
