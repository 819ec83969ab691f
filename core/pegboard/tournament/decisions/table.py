"""Recordings as a table with a row for each decision."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pegboard.gamekit.audience.minutes import Asked, stood
from pegboard.gamekit.columns import forfeited_seats, members, win_shares, winning_seats
from pegboard.gamekit.faults import NO_FAULT
from pegboard.results.blocks import FaultRow
from pegboard.tournament.decisions.columns import AFTER_THE_VIEW, BEFORE_THE_VIEW, column, joined
from pegboard.tournament.decisions.recording import Recording


@dataclass
class Forfeits:
    """How many games each player has forfeited, and its first fault."""

    games: Counter[str] = field(default_factory=Counter)
    firsts: dict[str, FaultRow] = field(default_factory=dict)

    def add(self, later: "Forfeits") -> None:
        """Take in those of later games."""
        self.games += later.games
        self.firsts = later.firsts | self.firsts

    def told(self) -> Iterator[str]:
        """A paragraph for each player."""
        for name, count in sorted(self.games.items()):
            text = f"{name} forfeited {count:,} game{'s' * (count != 1)}, marked in `forfeited`."
            if first := self.firsts.get(name):
                text += f" In trial {first.trial}: {first.message}\nIt saw {first.view}"
                text += f"\n{first.traceback}"
            yield text.strip()


def tabled(rotations: Sequence[Recording]) -> tuple[pa.Table, Forfeits]:
    """The rows of some trials, game by game in the order of play."""
    tables, forfeits = list[pa.Table](), Forfeits()
    for rotation, one in enumerate(rotations):
        tables += _rows(one, rotation, len(rotations))
        forfeits.add(_forfeits(one))
    table = joined(tables)
    if len(table):
        table = table.take(np.lexsort((table["decision"].to_numpy(), table["game"].to_numpy())))
    return table, forfeits


def _forfeits(recording: Recording) -> Forfeits:
    names = np.array(recording.names, object)
    out = members(forfeited_seats(recording.columns, len(names)), len(names))
    games = Counter({name: int(out[names == name].any(axis=0).sum()) for name in recording.names})
    return Forfeits(+games, {fault.player: fault for fault in reversed(recording.faults)})


def _rows(recording: Recording, rotation: int, rotations: int) -> Iterator[pa.Table]:
    """A table for each seat, method and set of fields."""
    made, alike = np.zeros(len(recording.trials), np.int64), dict[Any, list[Any]]()
    for asked in recording.asked:
        places = asked.trials - recording.trials.start
        known, answers = asked.questions.as_columns(asked.keys, asked.moves)
        kind = asked.seat, asked.questions.method, tuple(known)
        alike.setdefault(kind, []).append((asked, places, made[places], answers, *known.values()))
        made[places] += 1
    for (seat, method, fields), parts in alike.items():
        asks, *pieces = zip(*parts, strict=True)
        places, numbers = np.concatenate(pieces[0]), np.concatenate(pieces[1])
        trials = places + recording.trials.start
        own = {
            "game": trials * rotations + rotation,
            "trial": trials,
            "decision": numbers,
            "seat": np.full(len(trials), seat + 1),
            "player": pa.repeat(recording.names[seat], len(trials)),
            "method": pa.repeat(method, len(trials)),
            "answer": _where_legal(column(pieces[2]), asks),
            "result": _shares(recording, seat)[places],
            "final_score": recording.columns[f"score_{seat + 1}"][places].astype(np.int64),
            "forfeited": recording.columns["fault"][places] != NO_FAULT,
        }
        seen = zip(_unclaimed(fields), map(column, pieces[3:]), strict=True)
        yield pa.table(own | dict(seen))


def _where_legal(answers: pa.Array, asks: Sequence[Asked]) -> pa.Array:
    moves = np.concatenate([one.moves for one in asks])
    legal = stood(moves, asks[0].questions.no_move)
    return answers if legal.all() else answers.take(pa.array(np.arange(len(legal)), mask=~legal))


def _unclaimed(fields: Sequence[str]) -> Iterator[str]:
    """The columns of a view's fields. One whose name is ours gets `view_` before it."""
    ours = {*BEFORE_THE_VIEW, *AFTER_THE_VIEW}
    for name in fields:
        if name in ours:
            tries = (f"{'view_' * times}{name}" for times in itertools.count(1))
            name = next(one for one in tries if one not in fields)
        yield name


def _shares(recording: Recording, seat: int) -> NDArray[np.float64]:
    """For each trial, the seat's share of the win."""
    seats = len(recording.names)
    return np.asarray(win_shares(seats)[seat, winning_seats(recording.columns, seats)])
