"""A heat: games between the same two seats, played side by side, one to a lane.

Under `series` the same seats play heat after heat, so a lane is one series.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.gamekit.faults import Fault, kind_of
from pegboard.gamekit.player import Player
from pegboard.runtime.pulse import reraise_interrupt

Columns = dict[str, NDArray[Any]]

DRAW = -1
PLAIN_LANES = 256


@dataclass(frozen=True)
class Prepared:
    """What a game makes of a player once in each worker, before it plays."""

    value: Any = None
    """The game's own: a table of moves, say."""
    how: str = "asked move by move"
    digest: str | None = None
    """A hash that fixes the player's every move. It promises that heats run none of its code."""
    note: str | None = None
    """Something that the run should say, as the rest of a sentence after the player's name."""
    lanes: int = PLAIN_LANES
    """The most games that it should play side by side."""


@dataclass
class Seat:
    """One player's side of a series of heats."""

    player: Player
    prepared: Prepared
    instances: dict[int, Any] = field(default_factory=dict)
    state: Any = None
    """The game's own, for what must last from one heat of a series to the next."""

    def instance(self, lane: int) -> Any:
        """The lane's instance of the strategy, made on first use. Making it may fault."""
        if lane not in self.instances:
            self.instances[lane] = self.player.create()
        return self.instances[lane]


class Event(NamedTuple):
    """A row of a replay. `seat` is 1 or 2, and the scores are those after the event."""

    round: int
    seat: int
    event: str
    detail: str
    points: int
    score_1: int
    score_2: int


@dataclass
class Heat:
    """The games to play, and their faults. Seats are indexed 0 and 1."""

    seed: int
    trials: NDArray[np.int64]
    seats: tuple[Seat, Seat]
    events: list[Event] | None = None
    """In a replay, which has one lane, the list that the game adds its events to."""
    described_faults: int = 1
    """How many lanes, from the first fault on, get the costly view and traceback."""
    faults: dict[int, tuple[int, Fault]] = field(default_factory=dict)
    _rngs: dict[tuple[int, int], np.random.Generator] = field(default_factory=dict)

    @cached_property
    def luck(self) -> NDArray[np.uint64]:
        """For each lane, the key to its dice or cards. No strategy may see it."""
        return self.keys("luck")

    @cached_property
    def seat_keys(self) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
        """For each seat and lane, the key to the player's own random choices."""
        return self.keys("seat 1"), self.keys("seat 2")

    def keys(self, purpose: str) -> NDArray[np.uint64]:
        """For each lane, a key that depends on the seed, the trial and `purpose` alone."""
        from pegboard.chance import trial_keys

        return trial_keys(self.seed, purpose, self.trials)

    def rng(self, seat: int, lane: int) -> np.random.Generator:
        """The generator behind `view.rng`: one for the whole game, made on first use."""
        if (seat, lane) not in self._rngs:
            self._rngs[seat, lane] = np.random.default_rng(int(self.seat_keys[seat][lane]))
        return self._rngs[seat, lane]

    def forfeit(self, seat: int, lane: int, error: BaseException | Fault, view: object) -> None:
        """Give the lane's game to the other seat. The game must then stop playing that lane."""
        if isinstance(error, Fault):
            fault = error
        else:
            reraise_interrupt(error)
            described = len(self.faults) < self.described_faults
            fault = Fault.of(error, view) if described else Fault(kind_of(error), "")
        self.faults.setdefault(lane, (seat, fault))
