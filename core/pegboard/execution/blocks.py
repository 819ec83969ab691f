"""Playing a block: a pure function of the setup, two entrants and a range of trials."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pegboard.execution.stage import Entrant, Stage
from pegboard.gamekit.faults import FORFEIT_KINDS, Fault
from pegboard.gamekit.game import Game
from pegboard.gamekit.heat import Columns, Event, Heat, Prepared, Seat
from pegboard.gamekit.outcome import outcome
from pegboard.gamekit.player import Player
from pegboard.results.blocks import DESCRIBED_FAULTS, NO_FAULT, Block, FaultRow, Played
from pegboard.runtime.generators import globals_state, seed_globals

Ready = tuple[Player, Prepared]


def blank_columns(game: Game, games: int) -> Columns:
    """Room for the rows of `games` games."""
    numbers = ("score_1", "score_2", "turns", *game.columns)
    return {name: np.empty(games, np.int32) for name in numbers} | {
        "winner": np.empty(games, np.int8),
        "fault": np.full(games, NO_FAULT, np.int8),
        "fault_seat": np.zeros(games, np.int8),
    }


@dataclass
class Seating:
    """Two players in fixed seats, filling in `columns` with a row for each of `trials`."""

    game: Game
    seed: int
    series: int
    players: tuple[Ready, Ready]
    trials: range
    columns: Columns
    faults: dict[int, tuple[int, Fault]] = field(default_factory=dict)
    """By trial: the seat's index and its fault."""
    one_at_a_time: bool = False
    """Set once a player has been seen to draw from a global generator."""

    def play(self) -> "Seating":
        """Play every series, as many side by side as the players allow."""
        firsts = self.trials[:: self.series]
        lanes = min(prepared.lanes for _, prepared in self.players)
        for at in range(0, len(firsts), lanes):
            group = firsts[at : at + lanes]
            if not self.one_at_a_time:
                self.one_at_a_time = self._play_together(group)
            if self.one_at_a_time:
                for first in group:
                    self.play_alone(first, self.series)
        return self

    def _play_together(self, firsts: range) -> bool:
        """Play in lockstep. True if a global generator was used, which voids these games."""
        runs_code = any(prepared.digest is None for _, prepared in self.players)
        if runs_code:
            seed_globals(firsts.start + 1)
        before, faults = runs_code and globals_state(), dict(self.faults)
        seats = self._seats()
        for step in range(self.series):
            trials = range(firsts.start + step, firsts[-1] + step + 1, self.series)
            self._play_heat(self._heat(trials, seats), trials)
            if runs_code and globals_state() != before:
                self.faults = faults
                return True
        return False

    def play_alone(self, first: int, games: int, events: list[Event] | None = None) -> None:
        """Play the start of one series, seeding the global generators for each game."""
        seats = self._seats()
        for trial in range(first, first + games):
            heat = self._heat(range(trial, trial + 1), seats)
            heat.events = events if trial == first + games - 1 else None
            seed_globals(int(heat.keys("global generators")[0]))
            self._play_heat(heat, range(trial, trial + 1))

    def _seats(self) -> tuple[Seat, Seat]:
        return Seat(*self.players[0]), Seat(*self.players[1])

    def _heat(self, trials: range, seats: tuple[Seat, Seat]) -> Heat:
        numbers = np.arange(trials.start, trials.stop, trials.step, dtype=np.int64)
        return Heat(self.seed, numbers, seats, described_faults=DESCRIBED_FAULTS - len(self.faults))

    def _play_heat(self, heat: Heat, trials: range) -> None:
        origin = self.trials.start
        rows = slice(trials.start - origin, trials.stop - origin, trials.step)
        for name, values in outcome(self.game, heat).items():
            self.columns[name][rows] = values
        self.columns["fault"][rows], self.columns["fault_seat"][rows] = NO_FAULT, 0
        for lane, (seat, fault) in heat.faults.items():
            row = trials[lane] - origin
            self.columns["winner"][row] = 1 - seat
            self.columns["fault"][row] = FORFEIT_KINDS.index(fault.kind)
            self.columns["fault_seat"][row] = seat + 1
            if fault.message and len(self.faults) < DESCRIBED_FAULTS:
                self.faults[trials[lane]] = seat, fault

    def fault_rows(self) -> list[FaultRow]:
        """The described faults, earliest first."""
        names = self.players[0][0].name, self.players[1][0].name
        return [
            FaultRow(names[seat], *names, trial, one.kind, one.message, one.view, one.traceback)
            for trial, (seat, one) in sorted(self.faults.items())
        ]


def play_blocks(stage: Stage, work: Sequence[tuple[Block, Entrant, Entrant]]) -> list[Played]:
    """Play each block between its two entrants."""
    played = [_play_block(stage, block, stage.ready(a), stage.ready(b)) for block, a, b in work]
    entrants = {entrant.name: entrant for _, *pair in work for entrant in pair}
    seen = {name: stage.ingredients(entrant) for name, entrant in entrants.items()}
    return [
        replace(one, ingredients={name: seen[name] for name in one.block.pairing}) for one in played
    ]


def _play_block(stage: Stage, block: Block, first: Ready, second: Ready) -> Played:
    started = time.perf_counter()
    setup, trials = stage.setup, range(block.start, block.stop)
    columns, faults = blank_columns(stage.game, block.games), []
    for offset, players in enumerate([(first, second), (second, first)]):
        rows = {name: column[offset::2] for name, column in columns.items()}
        seating = Seating(stage.game, setup.seed, setup.series, players, trials, rows)
        faults += seating.play().fault_rows()
    return Played(block, columns, faults, time.perf_counter() - started)
