"""Each event of a replay, with the turn so far."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pegboard.gamekit import Event


class Move(NamedTuple):
    """A roll, a bust, a hold or a forfeit."""

    event: Event
    throws: tuple[tuple[int, ...], ...]
    """The faces of each roll of the turn."""
    total: int
    """The turn total; after a bust, what it was."""

    @property
    def at_stake(self) -> int:
        """What is neither banked nor lost yet."""
        return self.total * (self.event.event == "roll")

    @property
    def reach(self) -> int:
        """The seat's score, were it to hold."""
        return self.event.scores[self.event.seat - 1] + self.at_stake

    def told(self, name: str, ending: str = "s") -> str:
        """A sentence. `ending` is that of its verbs."""
        if self.event.event == "hold":
            return f"{name} hold{ending}, and bank{ending} {self.total}."
        if self.event.event == "forfeit":
            return f"{name} forfeit{ending}."
        rolled = f"{name} roll{ending} {' and '.join(map(str, self.throws[-1]))}"
        if self.event.event == "roll":
            return f"{rolled}."
        if self.event.points:
            return f"{rolled}, and lose{ending} everything: {self.total - self.event.points}."
        return f"{rolled}, and lose{ending} {self.total}." if self.total else f"{rolled}: bust."


def moves(events: Sequence[Event]) -> Iterator[Move]:
    """One for each event."""
    for _, turn in groupby(events, key=lambda event: event.round):
        throws, total = tuple[tuple[int, ...], ...](), 0
        for event in turn:
            if event.detail:
                throws += (tuple(map(int, event.detail.split())),)
                total += sum(throws[-1]) * (event.event == "roll")
            yield Move(event, throws, total)
