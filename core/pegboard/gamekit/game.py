"""What a game plugin provides."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pegboard.gamekit.heat import Columns, Event, Heat, Prepared
from pegboard.gamekit.player import Player
from pegboard.gamekit.table import Table, play_at_tables

if TYPE_CHECKING:
    from numpy.typing import NDArray

    BySeat = Mapping[str, tuple[NDArray[Any], NDArray[Any]]]


@dataclasses.dataclass(frozen=True)
class Game:
    """A two-seat game. Subclass it as a frozen dataclass whose fields are the rules.

    A plain game sets `name` and `methods` and writes `play`. A compiled one writes `play_heat`
    instead. `__post_init__` may refuse rules by raising PegboardError.
    """

    name: ClassVar[str]
    methods: ClassVar[tuple[str, ...]]
    """The decisions that a strategy makes. Where there is one, a function will do."""
    version: ClassVar[int] = 1
    """Raise this when the same seed and players would give other games."""
    columns: ClassVar[tuple[str, ...]] = ()
    """The game's own result columns, all whole numbers."""
    template: ClassVar[str] = ""
    """The source that `pegboard new` writes, with `$name` for the strategy's name."""

    def play(self, table: Table) -> int | None:
        """Play one game, and return the winning seat, 1 or 2, or None for a draw."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """The rules in force, in a form that JSON holds and that the constructor takes."""
        return dataclasses.asdict(self)

    def prepare(self, player: Player) -> Prepared:
        """Get a player ready, once in each worker. Lets InvalidCombination through."""
        return Prepared()

    def play_heat(self, heat: Heat) -> Columns:
        """Play every lane. Returns `score_1`, `score_2`, `turns`, `winner` and the own columns.

        `winner` is a seat's index or DRAW. The runner corrects it in forfeited lanes.
        """
        return play_at_tables(self.play, heat, self.columns)

    def measures(self, games: Columns) -> BySeat:
        """Figures for each game and seat, whose means by player join the standings.

        `games` has the columns of `play_heat`.
        """
        return {}

    def breakdown(self, games: Columns) -> BySeat:
        """Like `measures`, for the report: where each player's points came from."""
        return {}

    def narrate(self, events: Sequence[Event], names: tuple[str, str]) -> Iterator[str]:
        """The lines that `pegboard replay` prints for a game."""
        width = max(map(len, names))
        for event in events:
            action = f"{event.event} {event.detail}".strip()
            points = f"  {event.points:+d} ({event.score_1}-{event.score_2})" * bool(event.points)
            yield f"{event.round:3}  {names[event.seat - 1]:{width}}  {action}{points}"
