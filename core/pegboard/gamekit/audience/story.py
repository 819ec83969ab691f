"""One game as it was played, and the coach who judges it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pegboard.gamekit.event import Event


@dataclass(frozen=True)
class Decision:
    """A question and its answer. Seats count from 1."""

    seat: int
    method: str
    view: Any
    answer: Any
    """In the form that a strategy would give it."""
    after: int
    """How many of the game's events came before it."""


@dataclass(frozen=True)
class Story:
    """A game, whole or as far as it went, for the player in `seat`."""

    names: tuple[str, ...]
    seat: int
    events: Sequence[Event]
    decisions: Sequence[Decision]
    """Those of every seat, in order."""


class Coach:
    """Judges one game of `pegboard play`. `Game.coach` makes one."""

    def remark(self, decision: Decision) -> str:
        """What a move just made has cost, or "". It must follow from the view alone."""
        return ""

    def review(self, story: Story) -> Iterable[str]:
        """The lines that close the game."""
        return ()
