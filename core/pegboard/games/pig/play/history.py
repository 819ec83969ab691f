"""The engine's log of faces and holds, read as turns for a view or as events for a replay."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit import Event

HELD = 0
"""In the log, where any other byte is a face."""


class Turn(NamedTuple):
    """A turn in `view.history`. `banked` is 0 after a bust, and None while it is in progress."""

    mine: bool
    rolls: tuple[int, ...]
    banked: int | None


# Twice as fast as the constructor, and a class may read its history on every move.
_turn = functools.partial(tuple.__new__, Turn)


class History:
    """One seat's reading of one game's log. Each entry is read only once."""

    __slots__ = ("_bust", "_finished", "_read", "_rolls", "_seat")

    def __init__(self, seat: int, bust: int) -> None:
        self._seat, self._bust, self._read = seat, bust, 0
        self._finished: tuple[Turn, ...] = ()
        self._rolls: tuple[int, ...] = ()

    def turns(self, log: NDArray[np.uint8], logged: int) -> tuple[Turn, ...]:
        """The turns in the first `logged` entries."""
        if logged < self._read:  # for a view that the strategy kept from earlier in the game
            return History(self._seat, self._bust).turns(log, logged)
        finished, rolls = self._finished, self._rolls
        mine = len(finished) % 2 == self._seat
        for entry in log[self._read : logged].tobytes():
            if entry != HELD:
                rolls += (entry,)
            if entry == HELD or entry == self._bust:
                finished += (_turn((mine, rolls, sum(rolls) if entry == HELD else 0)),)
                mine, rolls = not mine, ()
        self._finished, self._rolls, self._read = finished, rolls, logged
        return (*finished, _turn((mine, rolls, None))) if rolls else finished


def events(turns: tuple[Turn, ...], bust: int) -> Iterator[Event]:
    """The rows of a replay. Its `round` counts the turns of both seats."""
    scores = [0, 0]
    for index, turn in enumerate(turns):
        number, seat = index + 1, index % 2 + 1
        for face in turn.rolls:
            yield Event(number, seat, "bust" if face == bust else "roll", str(face), 0, *scores)
        if turn.banked:
            scores[seat - 1] += turn.banked
            yield Event(number, seat, "hold", "", turn.banked, *scores)
