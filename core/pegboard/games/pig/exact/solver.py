"""The kernels that solve Pig between two sides, each following a table or playing its best.

Two tables give exact odds, one gives a best response, and none gives optimal play. A value is the
chance of winning, with a draw counting half, of the side about to start a turn.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel
from pegboard.games.pig.tabulate.table import (
    ASK,
    HOLD,
    ROLL,
    KernelRules,
    MoveTable,
    at_total,
    place,
    row_of,
    scores_at,
)

STEP = np.dtype([(name, np.float64) for name in ("won", "safe", "move", "rolled", "held")])
"""A turn total's part in a turn. From there the side avoids a bust with chance `safe`, and
avoids it and wins with chance `won`. `rolled` and `held` are the values of the two moves.
A bust that loses a banked score leads to other scores, and so counts as safe."""
TIE = 1e-13
MOST_IMPROVEMENTS = 100
"""A few are enough; more can only be rounding that tips a tie back and forth."""


class Contest(NamedTuple):
    """Two sides under some rules, with their values."""

    rules: KernelRules
    tables: tuple[MoveTable, MoveTable]
    free: tuple[bool, bool]
    """Whether a side plays its best, and so ignores its table."""
    values: NDArray[np.float64]
    """By side, then by `place`. Play by rounds has a last turn for the final scores."""
    by_lead: bool
    highest: int
    """The goal, or else a score that is as good as out of reach."""
    ways: NDArray[np.float64]
    """As in the rules."""
    wipes: int
    """How many throws lose the banked score."""


def steps_for(contest: Contest) -> NDArray[Any]:
    """Room for `weigh_turn` to work in."""
    return np.zeros(contest.highest + 2 * len(contest.ways), STEP)


@kernel(_nrt=False)
def value_of_holding(
    contest: Contest, side: int, turn: int, score: int, opponent: int, total: int
) -> float:
    """The side's value after banking `total`; after a bust, if that is 0."""
    if score + total >= contest.rules.goal:
        return 1.0
    theirs = contest.values[1 - side]
    value: float = theirs[place(theirs.shape, contest.by_lead, turn + 1, opponent, score + total)]
    return 1.0 - value


@kernel(_nrt=False)
def turn_length(contest: Contest, side: int, turn: int, score: int, opponent: int) -> int:
    """The turn total from which the side has nothing more to decide."""
    length = max(contest.highest - score, 1)
    if contest.free[side]:
        return length
    table = contest.tables[side]
    return min(length, int(table.lengths[row_of(table, turn, score, opponent)]))


@kernel(_nrt=False)
def weigh_turn(
    contest: Contest, side: int, turn: int, score: int, opponent: int, steps: NDArray[Any]
) -> tuple[float, float]:
    """Fill `steps` from the highest turn total down, and return the turn's `won` and `safe`."""
    throws, ways, table = contest.rules.throws, contest.ways, contest.tables[side]
    row = row_of(table, turn, score, opponent)
    length = turn_length(contest, side, turn, score, opponent)
    busted = value_of_holding(contest, side, turn, score, opponent, 0)
    wipes = contest.wipes if score else 0  # with nothing banked, it is a bust like another
    wiped = wipes * value_of_holding(contest, side, turn, 0, opponent, 0) if wipes else 0.0
    for total in range(length, length + len(ways) - 1):
        step = steps[total]
        step.won = value_of_holding(contest, side, turn, score, opponent, total)
        step.safe, step.move = 1.0, HOLD
    for total in range(length - 1, -1, -1):
        won, safe = wiped, float(wipes)
        for gain in range(len(ways) - 1, 0, -1):
            won += ways[gain] * steps[total + gain].won
            safe += ways[gain] * steps[total + gain].safe
        won, safe = won / throws, safe / throws
        step = steps[total]
        step.rolled = won + (1.0 - safe) * busted
        step.held = value_of_holding(contest, side, turn, score, opponent, total)
        if total == 0:
            step.move = ROLL
        elif contest.free[side]:
            step.move = ROLL if step.rolled >= step.held * (1.0 + TIE) else HOLD
        else:
            move = at_total(table.moves, row, total)
            step.move = HOLD if move == ASK else move  # a table ends only where it cannot matter
        if step.move < HOLD:  # a forfeit
            step.won, step.safe = 0.0, 1.0
        else:
            step.won = step.move * won + (1.0 - step.move) * step.held
            step.safe = step.move * safe + (1.0 - step.move)
    return steps[0].won, steps[0].safe


@kernel
def _value_with_busts(mine: tuple[float, float], theirs: tuple[float, float]) -> float:
    """The value of a turn that comes round again whenever both sides bust."""
    (won, safe), (their_won, their_safe) = mine, theirs
    either_safe = safe + their_safe - safe * their_safe
    return (won + (1.0 - safe) * (their_safe - their_won)) / either_safe


@kernel(_nrt=False)
def _solve_scores(contest: Contest, score: int, other: int, steps: NDArray[Any]) -> None:
    """Solve both sides' turns at one pair of scores, given all higher pairs.

    Busts lead from each turn to the other, so the two are solved together, by policy iteration:
    side 1 improves until it cannot, then side 0 improves once (Hoffman and Karp's order).
    """
    mine, theirs = contest.values[0, 0], contest.values[1, 0]
    neighbour = min(other + 1, contest.rules.goal - 1)
    mine[score, other], theirs[other, score] = mine[score, neighbour], theirs[neighbour, score]
    first = weigh_turn(contest, 0, 0, score, other, steps)
    second = weigh_turn(contest, 1, 0, other, score, steps)
    for _ in range(MOST_IMPROVEMENTS):
        mine[score, other] = _value_with_busts(first, second)
        theirs[other, score] = _value_with_busts(second, first)
        before = (first, second)
        if contest.free[1]:
            second = weigh_turn(contest, 1, 0, other, score, steps)
        if contest.free[0] and second == before[1]:
            first = weigh_turn(contest, 0, 0, score, other, steps)
        if (first, second) == before:
            break


@kernel(_nrt=False)
def solve_to_goal(contest: Contest, steps: NDArray[Any]) -> None:
    """Fill `contest.values`, from the highest scores down. A wipe takes its value as it stands."""
    for score in range(contest.rules.goal - 1, -1, -1):
        for other in range(contest.rules.goal - 1, -1, -1):
            _solve_scores(contest, score, other, steps)


@kernel(_nrt=False)
def solve_by_rounds(contest: Contest, steps: NDArray[Any]) -> None:
    """Fill `contest.values`, from the final scores back to the first turn."""
    shape = contest.values[0].shape
    for turn in range(contest.rules.turns, -1, -1):
        for side, own, other in np.ndindex((2, shape[1], shape[2])):
            score, opponent = scores_at(shape, contest.by_lead, own, other)
            if turn == contest.rules.turns:
                value = 0.5 if score == opponent else 1.0 if score > opponent else 0.0
            elif (turn < 2 and score) or (turn < 1 and opponent):
                continue  # nobody scores before their first turn
            else:
                won, safe = weigh_turn(contest, side, turn, score, opponent, steps)
                busted = value_of_holding(contest, side, turn, score, opponent, 0)
                value = won + (1.0 - safe) * busted
            contest.values[side, turn, own, other] = value
