"""A player's every move as a table, and the rules as numbers: what the kernels are given."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from pegboard.games.pig.rules import MOST_TURNS, Rules

F = TypeVar("F", bound=Callable[..., Any])

# A move is the chance of rolling, or one of the negative codes.
HOLD = 0.0
ROLL = 1.0
ASK = -1.0
"""The table does not say. Below this are the codes of a `Probe` for where the player fails."""

NO_GOAL = 2**31 - 1

# Plain Python when called from Python, which then has nothing to compile or load.
in_kernels_too: Callable[[F], F] = register_jitable(_nrt=False)


class KernelRules(NamedTuple):
    """Rules with no None in them. Every game has a goal and a last turn, if out of reach."""

    goal: int
    throws: int
    """How many ways a roll can fall."""
    turns: int

    @classmethod
    def of(cls, rules: Rules) -> "KernelRules":
        """The same rules, for a kernel."""
        turns = rules.seats * rules.rounds if rules.rounds else MOST_TURNS
        return cls(rules.goal or NO_GOAL, len(rules.throws), turns)


class MoveTable(NamedTuple):
    """Moves by position. Few turns are played differently, so equal rows are stored once."""

    rows: NDArray[np.int32]
    """The row of `moves` for each turn, score and opponent's score: see `place`."""
    moves: NDArray[np.float64]
    """By row and turn total. The last column stands for all higher totals."""
    lengths: NDArray[np.int32]
    """For each row, a turn total that the player never gets to."""
    by_lead: bool
    stops: NDArray[np.uint64]
    """Like `moves`, with bit n set if the move n points further on is not simply to roll."""

    @classmethod
    def of(
        cls, rows: NDArray[np.int32], turns: Sequence[NDArray[np.float64]], by_lead: bool
    ) -> "MoveTable":
        """The table whose `rows` are indices into `turns`, each of them moves by turn total."""
        lengths = np.array([len(turn) for turn in turns], np.int32)
        moves = np.empty((len(turns), lengths.max()))
        for padded, turn in zip(moves, turns, strict=True):
            padded[: len(turn)], padded[len(turn) :] = turn, turn[-1]
        stops = (moves != ROLL).astype(np.uint64)
        for reach in (1, 2, 4, 8, 16, 32):
            further = np.minimum(np.arange(stops.shape[1]) + reach, stops.shape[1] - 1)
            stops |= stops[:, further] << np.uint64(reach)
        return cls(rows, moves, lengths, by_lead, stops)


def uniform_table(move: float) -> MoveTable:
    """The table that has `move` everywhere."""
    return MoveTable.of(np.zeros((1, 1, 1), np.int32), [np.array([move])], by_lead=False)


@in_kernels_too
def place(
    shape: tuple[int, ...], by_lead: bool, turn: int, score: int, opponent: int
) -> tuple[int, int, int]:
    """The index of a turn's start in an array of `shape`.

    An axis's last entry stands for all that lie beyond, so one that does not matter has length 1.
    With `by_lead` the second axis is the lead, with level scores in its middle.
    """
    own = max(score - opponent + shape[1] // 2, 0) if by_lead else score
    return min(turn, shape[0] - 1), min(own, shape[1] - 1), min(opponent, shape[2] - 1)


@in_kernels_too
def scores_at(shape: tuple[int, ...], by_lead: bool, own: int, other: int) -> tuple[int, int]:
    """The lowest scores that `place` puts at `own` and `other` on the last two axes."""
    lead = own - shape[1] // 2
    return (max(lead, 0), max(-lead, 0)) if by_lead else (own, other)


@in_kernels_too
def row_of(table: MoveTable, turn: int, score: int, opponent: int) -> np.uint64:
    """The row of `table.moves` for a turn."""
    if table.rows.size == 1:  # as for all who look only at the turn's total
        return np.uint64(table.rows[0, 0, 0])
    stage, own, other = place(table.rows.shape, table.by_lead, turn, score, opponent)
    # Unsigned indices spare the engine Numba's test for negative ones.
    return np.uint64(table.rows[np.uint64(stage), np.uint64(own), np.uint64(other)])


@in_kernels_too
def at_total(by_total: NDArray[Any], row: np.uint64, total: int) -> Any:
    """The entry of a table's `moves` or `stops` for a turn total."""
    return by_total[row, np.uint64(min(total, by_total.shape[1] - 1))]
