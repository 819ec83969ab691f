"""Playing a block: a pure function of the setup, the luck, two entrants and a range of trials."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pegboard.execution.stage import Stage
from pegboard.gamekit.seating import Seating, blank_columns
from pegboard.results.blocks import Block, FaultRow, Played
from pegboard.results.entrant import Entrant

Work = Sequence[tuple[Block, Entrant, Entrant]]


def play_blocks(stage: Stage, seed: int, series: int, work: Work) -> list[Played]:
    """Play each block between its two entrants."""
    played = [_play_block(stage, seed, series, block, pair) for block, *pair in work]
    entrants = {entrant.name: entrant for _, *pair in work for entrant in pair}
    seen = {name: stage.ingredients(entrant) for name, entrant in entrants.items()}
    return [
        replace(one, ingredients={name: seen[name] for name in one.block.pairing}) for one in played
    ]


def _play_block(stage: Stage, seed: int, series: int, block: Block, pair: list[Entrant]) -> Played:
    seats, trials = stage.seats(pair), range(block.start, block.stop)
    columns, faults = blank_columns(stage.game, block.games), []
    started, before = time.perf_counter() - stage.pool.waited, [seat.seconds for seat in seats]
    for offset, seated in enumerate([seats, seats[::-1]]):
        rows = {name: column[offset::2] for name, column in columns.items()}
        seating = Seating(stage.game, seed, seated, trials, series, rows)
        faults += fault_rows(seating.play())
    own = tuple(seat.seconds - was for seat, was in zip(seats, before, strict=True))
    return Played(block, columns, faults, time.perf_counter() - stage.pool.waited - started, own)


def fault_rows(seating: Seating) -> list[FaultRow]:
    """A seating's described faults, earliest first."""
    first, second = names = [seat.name for seat in seating.seats]
    return [
        FaultRow(names[seat], first, second, trial, one.kind, one.message, one.view, one.traceback)
        for trial, (seat, one) in sorted(seating.faults.items())
    ]
