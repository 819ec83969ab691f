"""A seating: the same players in the same seats for a range of trials, heat by heat."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pegboard.gamekit.faults import FORFEIT_KINDS, NO_FAULT, Fault
from pegboard.gamekit.game import Game
from pegboard.gamekit.heat import Event, Heat
from pegboard.gamekit.outcome import NUMBERS, Columns, checked_columns
from pegboard.gamekit.seat import Seat
from pegboard.runtime.generators import globals_state, seed_globals


def blank_columns(game: Game, games: int) -> Columns:
    """Room for the rows of `games` games."""
    numbers = {name: np.empty(games, np.int32) for name in (*NUMBERS, *game.columns)}
    return numbers | {name: np.empty(games, np.int8) for name in ("winner", "fault", "fault_seat")}


@dataclass
class Seating:
    """`play` fills in `columns` with a row for each of `trials`."""

    game: Game
    seed: int
    seats: Sequence[Seat]
    trials: range
    series: int = 1
    columns: Columns = field(default_factory=dict)
    described: int = 1
    """How many faults to describe, from the first."""
    events: list[Event] | None = None
    """For a replay, the list that takes the events of the last trial."""
    apart: bool = False
    """Set once a global generator has been drawn from. Each lane then gets its own."""
    faults: dict[int, tuple[int, Fault]] = field(default_factory=dict)
    """The described ones by trial, with the seat's index."""

    def play(self) -> "Seating":
        """Play every series, as many side by side as the players allow."""
        self.columns = self.columns or blank_columns(self.game, len(self.trials))
        firsts = self.trials[:: self.series]
        lanes = min(seat.prepared.lanes for seat in self.seats)
        for at in range(0, len(firsts), lanes):
            while not self._play_together(firsts[at : at + lanes]):
                self.apart = True
        for seat in self.seats:
            seat.leave()
        return self

    def _play_together(self, firsts: range) -> bool:
        """Play some series. False if they shared a global generator, which voids their games."""
        watched = not self.apart and any(seat.prepared.digest is None for seat in self.seats)
        if watched:
            seed_globals(firsts.start + 1)
        before, faults, heat = watched and globals_state(), dict(self.faults), None
        for step in range(min(self.series, self.trials.stop - firsts.start)):
            trials = range(firsts.start + step, firsts[-1] + step + 1, self.series)
            heat = Heat(
                self.seed,
                np.arange(trials.start, trials.stop, trials.step, dtype=np.int64),
                self.seats,
                after=heat,
                events=self.events if trials[-1] == self.trials[-1] else None,
                described=self.described - len(self.faults),
                apart=self.apart,
            )
            self._keep(heat, trials, checked_columns(self.game, heat))
            if watched and globals_state() != before:
                self.faults = faults
                return False
        return True

    def _keep(self, heat: Heat, trials: range, columns: Columns) -> None:
        origin = self.trials.start
        rows = slice(trials.start - origin, trials.stop - origin, trials.step)
        for name, values in (columns | {"fault": NO_FAULT, "fault_seat": 0}).items():
            self.columns[name][rows] = values
        for lane, out in heat.faults.items():
            seat, fault = next(iter(out.items()))
            self.columns["fault"][trials[lane] - origin] = FORFEIT_KINDS.index(fault.kind)
            self.columns["fault_seat"][trials[lane] - origin] = seat + 1
            if fault.message and len(self.faults) < self.described:
                self.faults[trials[lane]] = seat, fault
