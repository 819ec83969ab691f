"""The table at which a plain Python game is played, one game at a time."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pegboard.errors import GameError
from pegboard.gamekit.heat import DRAW, Event, Heat
from pegboard.gamekit.outcome import Outcome
from pegboard.gamekit.questions import GAME_OVER, Questions
from pegboard.runtime.generators import seed_globals

if TYPE_CHECKING:
    from pegboard.gamekit.game import Game

Move = TypeVar("Move")

SEATS = (1, 2)
THE_SEATS = "The seats are 1 and 2."


class _Choice(Questions):
    """Its move is a place in `legal`, since a plain game's own moves may be any objects."""

    def read(self, answer: Any, view: Any) -> Any:
        return view.legal.index(super().read(answer, view))

    def answer(self, move: Any, view: Any) -> Any:
        return view.legal[move]


class _Forfeit(BaseException):
    """Unwinds a game whose player faulted, past any `except Exception` in its rules."""


class Table:
    """One game in progress: its luck, its players and its scores. Seats are 1 and 2."""

    scores: dict[int, int]
    round: int
    """Set by the game. It numbers the events, and ends up in the `turns` column."""
    columns: dict[str, int]
    """Values for the game's own result columns; those left out are 0."""

    def __init__(self, heat: Heat, lane: int, methods: tuple[str, ...]) -> None:
        self._heat, self._lane, self._methods = heat, lane, methods
        self.scores, self.round, self.columns = {1: 0, 2: 0}, 0, {}

    def luck(self, *labels: int) -> np.random.Generator:
        """A generator fixed by the trial and `labels`, such as the round and the seat."""
        key = int(self._heat.luck[self._lane])
        return np.random.default_rng(np.random.SeedSequence(key, spawn_key=labels))

    def ask(self, seat: int, method: str, legal: Sequence[Move], **known: Any) -> Move:
        """One of `legal`, chosen by `seat` from a view of `known`. A fault ends the game."""
        legal = tuple(legal)
        if seat not in SEATS or method not in self._methods or not legal:
            raise _bad_question(seat, method, self._methods)
        (place,) = self._heat.ask(seat - 1, self._question(seat, method, legal=legal, **known))
        if place == _Choice.no_move:
            raise _Forfeit
        move: Move = legal[place]
        return move

    def record(self, seat: int, event: str, detail: object = "", points: int = 0) -> None:
        """Give `seat` its `points`, and note the event for replays."""
        if seat not in SEATS:
            raise GameError(f"table.record was given seat {seat!r}. {THE_SEATS}")
        self.scores[seat] += points
        if self._heat.events is not None:
            row = Event(self.round, seat, event, str(detail), points, *self.scores.values())
            self._heat.events.append(row)

    def _question(self, seat: int, method: str, /, **known: Any) -> Questions:
        scores = {"score": self.scores[seat], "opponent_score": self.scores[3 - seat]}
        return _Choice(method, (self._lane,), [scores | known])

    def _play(self, game: Game) -> int:
        """Play to the end, and return the index of the winning seat, or DRAW."""
        winner = None
        with contextlib.suppress(_Forfeit):
            winner = game.play(self)
        if winner is not None and (isinstance(winner, bool | np.bool_) or winner not in SEATS):
            raise GameError(
                f"play returned {winner!r}. Return the seat, 1 or 2, or None for a draw."
            )
        if unknown := self.columns.keys() - game.columns:
            raise GameError(
                f"table.columns has {unknown.pop()!r}, which is not in `columns`. Add it."
            )
        winners = [DRAW if winner is None else winner - 1]
        told = self._heat.finish(winners, lambda at: self._question(at + 1, GAME_OVER), self._lane)
        return int(told[0])


def _bad_question(seat: object, method: object, methods: tuple[str, ...]) -> GameError:
    if seat not in SEATS:
        return GameError(f"table.ask was given seat {seat!r}. {THE_SEATS}")
    if method not in methods:
        return GameError(f"table.ask was given {method!r}, which is not in `methods`. Add it.")
    return GameError("table.ask was given no legal moves. Ask only a seat that can move.")


def play_at_tables(game: Game, heat: Heat) -> Outcome:
    """Play each lane of `heat` in turn with a game's plain `play`."""
    tables, winners = [Table(heat, lane, game.methods) for lane in range(heat.lanes)], []
    for lane, table in enumerate(tables):
        if heat._apart:  # it may be the game that draws from the global generators
            seed_globals(int(heat.luck[lane]))
        winners.append(table._play(game))
    scores = [[table.scores[seat] for seat in SEATS] for table in tables]
    own = {name: [table.columns.get(name, 0) for table in tables] for name in game.columns}
    return Outcome(scores, [table.round for table in tables], winners, own)
